package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/internal/toolchain/report"
)

const maxIDLength = 300

// listFailures turns the first tests into failures, placed in files.
func listFailures(files git.Tree, tests []report.Test) []Failure {
	var failures []Failure
	for _, test := range tests[:min(len(tests), maxListed)] {
		failure := Failure{ID: secret.Mask(text.Clip(test.ID, maxIDLength)), File: resolve(files, test.File)}
		if failure.File != "" {
			failure.Line = test.Line
		}
		failures = append(failures, failure)
	}
	return failures
}

// knownToFail reports whether tests.known_failing names a test, or the test that it is part of.
func (r *Runner) knownToFail(test report.Test) bool {
	parentName, _, _ := strings.Cut(test.Name, "/")
	parentID := strings.TrimSuffix(test.ID, test.Name) + parentName
	return slices.ContainsFunc(r.Policy.Tests.KnownFailing, func(entry string) bool {
		if strings.Contains(entry, "*") && glob.Match([]string{entry}, test.ID) {
			return true
		}
		ending := dotted(entry)
		return strings.HasSuffix(dotted(test.ID), ending) || strings.HasSuffix(dotted(parentID), ending)
	})
}

// dotted lets the different spellings of a test's id be compared.
func dotted(id string) string {
	for _, separator := range toolchain.Known().IDSeparators {
		id = strings.ReplaceAll(id, separator, ".")
	}
	return "." + id
}

// resolve finds the project's file for a path as a report gives it: absolute,
// relative to a subfolder, below an import path, or just a name.
func resolve(files git.Tree, reported string) string {
	reported = filepath.ToSlash(reported)
	if reported == "" || files.Get(reported) != "" {
		return reported
	}
	var best string
	var namesakes []string
	for _, file := range files {
		if path.Base(file.Path) != path.Base(reported) {
			continue
		}
		namesakes = append(namesakes, file.Path)
		sameEnding := strings.HasSuffix(reported, "/"+file.Path) || strings.HasSuffix(file.Path, "/"+reported)
		if sameEnding && len(file.Path) > len(best) {
			best = file.Path
		}
	}
	if best == "" && len(namesakes) == 1 {
		return namesakes[0]
	}
	return best
}
