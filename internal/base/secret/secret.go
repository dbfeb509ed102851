// Package secret masks text that looks like a credential.
package secret

import (
	"regexp"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

const mask = "[masked]"

// tokenShapes are the credentials that are known by their look alone.
var tokenShapes = []string{
	`sk-[\w-]{20,}`,                      // OpenAI, Anthropic
	`[sr]k_(?:live|test)_\w{16,}`,        // Stripe
	`gh[pousr]_\w{20,}`,                  // GitHub
	`github_pat_\w{20,}`,                 // GitHub
	`glpat-[\w-]{20,}`,                   // GitLab
	`xox[abprs]-[\w-]{10,}`,              // Slack
	`npm_[A-Za-z0-9]{30,}`,               // npm
	`A[KS]IA[0-9A-Z]{16}`,                // AWS
	`AIza[\w-]{35}`,                      // Google
	`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`, // a JSON web token
}

// In each pattern the first group, if there is one, is context that stays.
var patterns = sync.OnceValue(func() []*regexp.Regexp {
	const (
		name           = `(?:password|passwd|secret|token|api[_-]?key|access[_-]?key)`
		valueChar      = `[\w.~+/=!@#%^*-]`
		valueWithDigit = `(?:` + valueChar + `{5,}\d|[A-Za-z]*\d` + valueChar + `{6})` + valueChar + `*`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`),
		regexp.MustCompile(`\b(?:` + strings.Join(tokenShapes, "|") + `)`),
		regexp.MustCompile(`(?i)(\bbearer\s+)[\w.~+/=-]{16,}`),
		regexp.MustCompile(`(?i)(` + name + `=["']?)` + valueChar + `{6,}`),
		// After a colon, prose is as likely as a credential ("token: expired"), so a digit is required.
		regexp.MustCompile(`(?i)(` + name + `["']?\s*[:=]\s*["']?)` + valueWithDigit),
	}
})

var urlPassword = text.Pattern(`(://[^\s/:@]+:)[^\s/@$]+@`)

// Mask replaces every credential in s.
func Mask(s string) string {
	if s == "" {
		return s // spares compiling the patterns
	}
	for _, pattern := range patterns() {
		s = pattern.ReplaceAllString(s, "${1}"+mask)
	}
	return urlPassword().ReplaceAllString(s, "${1}"+mask+"@")
}
