package report

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// JUnit is JUnit's XML format.
func JUnit() Format { return Format{Name: "junit", Parse: parseJUnit} }

// JUnitCase is how a JUnit report names and places a test.
type JUnitCase struct {
	Name  string `xml:"name,attr"`
	Class string `xml:"classname,attr"`
	File  string `xml:"file,attr"`
	Line  string `xml:"line,attr"`
}

type junitElement struct {
	JUnitCase
	Status   string        `xml:"status,attr"`
	Failures []junitResult `xml:"failure"`
	Errors   []junitResult `xml:"error"`
	Skipped  []struct{}    `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitParser struct {
	report          *Report
	decoder         *xml.Decoder
	suites          int
	depth           int
	claimedFailures int
}

func parseJUnit(into *Report, source io.Reader) error {
	parser := junitParser{report: into, decoder: newJUnitDecoder(source)}
	failedBefore := into.Count(Failed)
	err := parser.readElements()
	switch {
	case parser.suites == 0:
		return errors.New("the report holds no JUnit test suite")
	case parser.depth > 0:
		return fmt.Errorf("the report is cut off or damaged: %w", err)
	case parser.claimedFailures > 0 && into.Count(Failed) == failedBefore:
		return errors.New("the report counts failures that it does not list")
	}
	return nil
}

func newJUnitDecoder(source io.Reader) *xml.Decoder {
	// Runners copy terminal colours into their reports, which XML forbids.
	control := runes.Predicate(func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' })
	buffered := bufio.NewReader(transform.NewReader(source, runes.Remove(control)))
	// A report on standard output may follow a banner.
	for {
		next, err := buffered.Peek(1)
		if err != nil || next[0] == '<' {
			break
		}
		_, _ = buffered.Discard(1)
	}
	decoder := xml.NewDecoder(buffered)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

// readElements reads up to the first error, which is io.EOF at the end of a clean report.
func (p *junitParser) readElements() error {
	for {
		token, err := p.decoder.Token()
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if err := p.start(element); err != nil {
				return err
			}
		case xml.EndElement:
			p.depth--
		}
	}
}

func (p *junitParser) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "testcase":
		var testCase junitElement
		if err := p.decoder.DecodeElement(&testCase, &element); err != nil {
			return err
		}
		p.report.Add(p.test(testCase))
		return nil
	case "testsuite", "testsuites":
		p.suites++
		p.claimedFailures += numberAttribute(element, "failures") + numberAttribute(element, "errors")
	}
	p.depth++
	return nil
}

func numberAttribute(element xml.StartElement, name string) int {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			n, _ := strconv.Atoi(attribute.Value)
			return n
		}
	}
	return 0
}

func (p *junitParser) test(c junitElement) Test {
	test := Test{ID: c.ID(), Name: c.Name, Outcome: Passed, File: c.File}
	test.Line, _ = strconv.Atoi(c.Line)
	for _, fix := range p.report.dialect.JUnitFixes {
		fix(c.JUnitCase, &test)
	}
	status := strings.ToLower(c.Status)
	switch {
	case len(c.Failures)+len(c.Errors) > 0:
		p.describeFailure(c, &test)
	case status == "failed" || status == "errored":
		test.Outcome = Failed
	case len(c.Skipped) > 0 || slices.Contains([]string{"disabled", "skipped", "notrun"}, status):
		test.Outcome = Skipped
	}
	return test
}

func (p *junitParser) describeFailure(c junitElement, test *Test) {
	first := slices.Concat(c.Failures, c.Errors)[0]
	body := strings.TrimSpace(first.Text)
	test.Outcome = Failed
	test.Message = body
	if !strings.Contains(body, first.Message) {
		test.Message = strings.TrimSpace(first.Message + "\n" + body)
	}

	dialect := &p.report.dialect
	isLoadError := len(c.Failures) == 0 && dialect.LooksUnbuilt(first.Message+c.Class)
	standsForFile := c.Name == c.Class && dialect.LooksUnbuilt(test.Message)
	test.Unloaded = isLoadError || standsForFile || p.report.callsMissingName(body)

	if test.File == "" {
		className := c.Class[strings.LastIndexByte(c.Class, '.')+1:]
		test.File, test.Line = p.report.Locate(body, className)
	}
	if test.File == "" {
		test.File, test.Line = p.report.Locate(body, "")
	}
}

// ID joins the name of a test to that of its class or file.
func (c JUnitCase) ID() string {
	switch c.Class {
	case "", c.Name:
		return c.Name
	case c.File:
		return c.File + "::" + c.Name
	}
	return c.Class + "." + c.Name
}
