package ci

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/zl/zl/gates"
)

type junitReport struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns a report with a test for each gate. A risk shows as a skipped test.
func (r Result) JUnit() ([]byte, error) {
	suite := junitSuite{Name: "zl", Tests: len(r.Verdict)}
	for _, gate := range r.Verdict {
		var lines []string
		for _, finding := range gate.Findings {
			lines = append(lines, strings.TrimSpace(describe(finding)+"\n"+finding.Diff))
		}
		testCase := junitCase{Class: "zl", Name: gate.ID}
		if gate.Blocking {
			lines = append(lines, "next: "+r.Advice(gate))
			testCase.Failure = &junitOutcome{Message: gate.Detail, Text: strings.Join(lines, "\n")}
			suite.Failures++
		} else if gate.State != gates.Pass {
			testCase.Skipped = &junitOutcome{Message: gate.Detail, Text: strings.Join(lines, "\n")}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	data, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("write the JUnit report: %w", err)
	}
	return append([]byte(xml.Header), data...), nil
}
