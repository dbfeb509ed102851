package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// SettingsFile is a harness file that a change has edited or added.
type SettingsFile struct {
	Name   string // without its folder
	Old    string
	New    string
	Added  bool
	AtRoot bool
}

// RestoreSettings returns a harness file with its old test settings, but with the dependencies that the new code needs.
// An absent file is nil.
func RestoreSettings(name string, oldData, newData []byte) []byte {
	if newData == nil {
		return oldData
	}
	file := SettingsFile{
		Name:   path.Base(name),
		Old:    text.Decode(oldData),
		New:    text.Decode(newData),
		Added:  oldData == nil,
		AtRoot: path.Dir(name) == ".",
	}
	for _, restorer := range implementing[SettingsRestorer]() {
		restored, ok := restorer.RestoreSettings(file)
		if !ok {
			continue
		}
		if sameButForSpace(restored, file.New) {
			return newData
		}
		return []byte(restored)
	}
	return oldData
}

func sameButForSpace(a, b string) bool {
	return strings.Join(strings.Fields(a), "") == strings.Join(strings.Fields(b), "")
}

// A partFinder returns the start and end of each part of a file that it is about.
type partFinder func(content string) [][]int

// copyParts returns into, with the parts that find sees in it replaced by those of from.
// If into has none, they go before the last anchor, or at the end if anchor is empty.
func copyParts(from, into string, find partFinder, anchor string) string {
	parts := joinParts(from, find)
	if sameButForSpace(parts, joinParts(into, find)) {
		return into
	}
	at := strings.LastIndex(into, anchor)
	for _, span := range slices.Backward(find(into)) {
		into = into[:span[0]] + into[span[1]:]
		at = span[0]
	}
	if at < 0 {
		return into
	}
	return into[:at] + "\n" + parts + into[at:]
}

func joinParts(content string, find partFinder) string {
	var parts strings.Builder
	for _, span := range find(content) {
		parts.WriteString(content[span[0]:span[1]] + "\n")
	}
	return parts.String()
}

func matchesOf(pattern func() *regexp.Regexp) partFinder {
	return func(content string) [][]int { return pattern().FindAllStringIndex(content, -1) }
}

var sectionHeader = text.Pattern(`(?m)^\[+\s*([\w.:" -]+)\]+`)

// sectionsNamed finds the TOML or INI sections whose names start with one of the prefixes.
func sectionsNamed(prefixes ...string) partFinder {
	return func(content string) [][]int {
		var spans [][]int
		headers := sectionHeader().FindAllStringSubmatchIndex(content, -1)
		for i, header := range headers {
			end := len(content)
			if i+1 < len(headers) {
				end = headers[i+1][0]
			}
			if name := content[header[2]:header[3]]; hasAnyPrefix(name, prefixes) {
				spans = append(spans, []int{header[0], end})
			}
		}
		return spans
	}
}
