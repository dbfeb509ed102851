// Package secret masks text that looks like a credential.
package secret

import (
	"regexp"
	"sync"
)

const mask = "[masked]"

// In each pattern the first group, if there is one, is context that stays.
var patterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
		regexp.MustCompile(`\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|` +
			`xox[abprs]-[\w-]{10,}|npm_[A-Za-z0-9]{30,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`),
		regexp.MustCompile(`(?i)(\bbearer\s+)[\w.~+/=-]{16,}`),
		regexp.MustCompile(`(?i)((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)=["']?)[\w.~+/=!@#%^*-]{6,}`),
		// After a colon, prose is as likely as a credential ("token: expired"), so a digit is required.
		regexp.MustCompile(`(?i)((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)["']?\s*[:=]\s*["']?)` +
			`(?:[\w.~+/=!@#%^*-]{5,}\d|[A-Za-z]*\d[\w.~+/=!@#%^*-]{6})[\w.~+/=!@#%^*-]*`),
	}
})

var urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@]+:)[^\s/@$]+@`) })

// Mask replaces every credential in s.
func Mask(s string) string {
	if s == "" {
		return s
	}
	for _, pattern := range patterns() {
		s = pattern.ReplaceAllString(s, "${1}"+mask)
	}
	return urlPassword().ReplaceAllString(s, "${1}"+mask+"@")
}
