package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages := slices.Concat(glob(t, "../../*.md"), glob(t, "../../docs/*.md"), glob(t, "../../docs/guides/*.md"))
	localLink := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if anchor := link[2]; anchor != "" && !hasHeading(readFile(t, target), anchor) {
				t.Errorf("%s: %s has no heading for #%s", page, target, anchor)
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	words := strings.ReplaceAll(anchor, "-", "[ -]")
	return regexp.MustCompile(`(?im)^#+ ` + words + `$`).MatchString(page)
}
