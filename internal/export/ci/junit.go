package ci

import (
	"encoding/xml"
	"strings"

	"github.com/zl/zl/gates"
)

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
}

// JUnit returns a report with a test for each gate. A risk shows as a skipped test.
func (r Result) JUnit() ([]byte, error) {
	var report struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   struct {
			Name     string      `xml:"name,attr"`
			Tests    int         `xml:"tests,attr"`
			Failures int         `xml:"failures,attr"`
			Skipped  int         `xml:"skipped,attr"`
			Cases    []junitCase `xml:"testcase"`
		} `xml:"testsuite"`
	}
	suite := &report.Suite
	suite.Name, suite.Tests = "zl", len(r.Verdict)
	for _, gate := range r.Verdict {
		var lines []string
		for _, finding := range gate.Findings {
			lines = append(lines, strings.TrimSpace(strings.TrimPrefix(finding.Place()+": "+finding.Message, ": ")+"\n"+finding.Diff))
		}
		c := junitCase{Class: "zl", Name: gate.ID}
		if gate.Blocking {
			c.Failure = &junitOutcome{gate.Detail, strings.Join(append(lines, "next: "+gate.Next), "\n")}
			suite.Failures++
		} else if gate.State != gates.Pass {
			c.Skipped = &junitOutcome{gate.Detail, strings.Join(lines, "\n")}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	return append([]byte(xml.Header), data...), err
}
