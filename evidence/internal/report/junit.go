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

type junitCase struct {
	Name     string        `xml:"name,attr"`
	Class    string        `xml:"classname,attr"`
	File     string        `xml:"file,attr"`
	Line     string        `xml:"line,attr"`
	Status   string        `xml:"status,attr"`
	Failures []junitResult `xml:"failure"`
	Errors   []junitResult `xml:"error"`
	Skipped  []struct{}    `xml:"skipped"`
}

type junitResult struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func readJUnit(r *Report, source io.Reader) error {
	// Runners copy terminal colours into their reports, which XML forbids.
	control := runes.Predicate(func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' })
	buffered := bufio.NewReader(transform.NewReader(source, runes.Remove(control)))
	for next, _ := buffered.Peek(1); len(next) == 1 && next[0] != '<'; next, _ = buffered.Peek(1) {
		_, _ = buffered.Discard(1) // a banner, when the report comes on stdout
	}
	decoder := xml.NewDecoder(buffered)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	suites, depth, claimed, failedBefore := 0, 0, 0, r.Count(Failed)
	for {
		token, err := decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			if element.Name.Local == "testcase" {
				var c junitCase
				if err = decoder.DecodeElement(&c, &element); err == nil {
					r.add(r.junitTest(c))
				}
				break
			}
			depth++
			if element.Name.Local == "testsuite" || element.Name.Local == "testsuites" {
				suites++
				claimed += attribute(element, "failures") + attribute(element, "errors")
			}
		case xml.EndElement:
			depth--
		}
		switch {
		case err == nil:
		case suites == 0:
			return errors.New("the report holds no JUnit test suite")
		case depth > 0:
			return fmt.Errorf("the report is cut off or damaged: %w", err)
		case claimed > 0 && r.Count(Failed) == failedBefore:
			return errors.New("the report counts failures that it does not list")
		default:
			return nil
		}
	}
}

func attribute(element xml.StartElement, name string) int {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			n, _ := strconv.Atoi(attr.Value)
			return n
		}
	}
	return 0
}

func (r *Report) junitTest(c junitCase) Test {
	test := Test{ID: c.id(), Outcome: Passed, File: c.File}
	test.Name = test.ID[len(test.ID)-len(c.Name):]
	test.Line, _ = strconv.Atoi(c.Line)
	if strings.HasSuffix(c.File, ".py") && c.Line != "" {
		test.Line++ // pytest counts from zero
	}
	status := strings.ToLower(c.Status)
	switch results := append(c.Failures, c.Errors...); {
	case len(results) > 0:
		first, body := results[0], strings.TrimSpace(results[0].Text)
		test.Outcome, test.Message = Failed, body
		if !strings.Contains(body, first.Message) {
			test.Message = strings.TrimSpace(first.Message + "\n" + body)
		}
		test.Unloaded = len(c.Failures) == 0 && LooksUnbuilt(first.Message+c.Class) || c.Name == c.Class && LooksUnbuilt(test.Message) || r.callsWhatIsGone(body)
		if test.File == "" {
			if test.File, test.Line = r.locate(body, c.Class[strings.LastIndexByte(c.Class, '.')+1:]); test.File == "" {
				test.File, test.Line = r.locate(body, "")
			}
		}
	case slices.Contains([]string{"failed", "errored"}, status):
		test.Outcome = Failed
	case len(c.Skipped) > 0 || slices.Contains([]string{"disabled", "skipped", "notrun"}, status):
		test.Outcome = Skipped
	}
	return test
}

// id follows each runner's own way of naming a test where the report allows.
func (c junitCase) id() string {
	module := strings.ReplaceAll(strings.TrimSuffix(c.File, ".py"), "/", ".")
	if class, pytest := strings.CutPrefix(c.Class, module); pytest && strings.HasSuffix(c.File, ".py") {
		return c.File + strings.ReplaceAll(class, ".", "::") + "::" + c.Name
	}
	if c.Class == "" || c.Class == c.Name {
		return c.Name
	}
	if c.Class == c.File {
		return c.File + "::" + c.Name
	}
	return c.Class + "." + c.Name
}
