package secret

import (
	"strings"

	"github.com/zl/zl/internal/text"
)

const maxExcerpt = 2000

// Excerpt prepares someone's text for a record: valid UTF-8, masked, and of bounded length.
func Excerpt(s string) string {
	valid := strings.ToValidUTF8(strings.TrimSpace(s), "\uFFFD")
	return text.Clip(Mask(valid), maxExcerpt)
}

// Excerpts is Excerpt for a list, less its empty items. It never returns nil.
func Excerpts(items []string) []string {
	excerpts := []string{}
	for _, item := range items {
		if excerpt := Excerpt(item); excerpt != "" {
			excerpts = append(excerpts, excerpt)
		}
	}
	return excerpts
}
