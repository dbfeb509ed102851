package toolchain

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

// bunSuite is an element of Bun's JUnit report: the whole, a file, or a describe block.
type bunSuite struct {
	Name   string     `xml:"name,attr"`
	Suites []bunSuite `xml:"testsuite"`
	Cases  []bunCase  `xml:"testcase"`
}

type bunCase struct {
	Name    string    `xml:"name,attr"`
	Line    int       `xml:"line,attr"`
	Skipped *struct{} `xml:"skipped"`
	Failure *struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr"`
		Text    string `xml:",chardata"`
	} `xml:"failure"`
}

// bunFileError is the name under which Bun reports an error outside the tests of a file.
const bunFileError = "(unhandled error)"

// parseBunReport returns the tests of a report. dir is the folder in which Bun ran, relative to the project.
func parseBunReport(source io.Reader, dir string) ([]nodeEvent, error) {
	var whole bunSuite
	if err := xml.NewDecoder(source).Decode(&whole); err != nil {
		return nil, fmt.Errorf("the report of Bun is cut off or damaged: %w", err)
	}
	var events []nodeEvent
	for _, file := range whole.Suites {
		inFile := file.events(filepath.ToSlash(filepath.Join(dir, file.Name)), nil)
		if len(inFile) == 1 && inFile[0].Name == inFile[0].File {
			inFile[0].Unloaded = true
		}
		slices.SortStableFunc(inFile, func(a, b nodeEvent) int { return a.Line - b.Line })
		events = append(events, inFile...)
	}
	return events, nil
}

var bunFrame = text.Pattern(`(?m)^\s+at (?:.*\()?(.+?):\d+:\d+\)?$`)

func (s bunSuite) events(file string, titles []string) []nodeEvent {
	var events []nodeEvent
	for _, test := range s.Cases {
		name := strings.Join(append(slices.Clip(titles), test.Name), titleSeparator)
		event := nodeEvent{File: file, Name: name, Line: test.Line, Outcome: report.Passed}
		switch {
		case test.Failure != nil:
			event.Outcome = report.Failed
			event.Message = cmp.Or(strings.TrimSpace(test.Failure.Text), test.Failure.Message, test.Failure.Type)
		case test.Skipped != nil:
			event.Outcome = report.Skipped
		}
		if frame := bunFrame().FindStringSubmatch(event.Message); frame != nil {
			event.Origin = frame[1]
		}
		if test.Name == bunFileError {
			event.Name = file
		}
		events = append(events, event)
	}
	for _, suite := range s.Suites {
		events = append(events, suite.events(file, append(slices.Clip(titles), suite.Name))...)
	}
	return events
}
