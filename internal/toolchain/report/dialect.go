package report

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Pattern returns a regular expression, which is compiled when it is first needed.
type Pattern func() *regexp.Regexp

// Dialect is what toolchains know of their own messages. A declared report may come from any of them.
type Dialect struct {
	// BuildErrors lists the phrases which say that tests could not be compiled or imported.
	BuildErrors []string
	// MissingNames match the use of a function that does not exist. The first group is the file that uses it.
	MissingNames []Pattern
	// LibraryFolders names the folders whose files are never the place of a failure.
	LibraryFolders []string
	// JUnitFixes correct the id and place of the tests that they recognise.
	JUnitFixes []func(JUnitCase, *Test)
}

// Add adds what another toolchain knows.
func (d *Dialect) Add(more Dialect) {
	d.BuildErrors = append(d.BuildErrors, more.BuildErrors...)
	d.MissingNames = append(d.MissingNames, more.MissingNames...)
	d.LibraryFolders = append(d.LibraryFolders, more.LibraryFolders...)
	d.JUnitFixes = append(d.JUnitFixes, more.JUnitFixes...)
}

// LooksUnbuilt reports whether output says that the tests could not be built, as opposed to having run and failed.
func (d *Dialect) LooksUnbuilt(output string) bool {
	return slices.ContainsFunc(d.BuildErrors, func(phrase string) bool { return strings.Contains(output, phrase) })
}

var locationPattern = text.Pattern(`(?:file://)?((?:[A-Za-z]:)?[^\s():'"<>]+\.[A-Za-z]{1,5})(?::|", line | line )(\d+)`)

// Locate finds the first file and line in a message that is not a library's. Only a path that contains want counts.
func (r *Report) Locate(message, want string) (file string, line int) {
	if r.messages >= maxMessages {
		return "", 0
	}
	const maxLocations = 100
	message = message[:min(len(message), 16*maxMessage)]
	for _, found := range locationPattern().FindAllStringSubmatch(message, maxLocations) {
		name := found[1]
		inLibrary := slices.ContainsFunc(r.dialect.LibraryFolders, func(folder string) bool { return strings.Contains(name, folder+"/") })
		if strings.Contains(name, want) && !inLibrary {
			line, _ = strconv.Atoi(found[2])
			return strings.Clone(name), line
		}
	}
	return "", 0
}

// callsMissingName recognises a test that itself names a function which the code lacks.
// That is how a rename shows in a language without a compiler.
func (r *Report) callsMissingName(message string) bool {
	if r.messages >= maxMessages {
		return false
	}
	for _, pattern := range r.dialect.MissingNames {
		if found := pattern().FindStringSubmatch(message); found != nil {
			return r.isTestFile(found[1])
		}
	}
	return false
}
