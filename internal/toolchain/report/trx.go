package report

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

// TRX is the XML format of Visual Studio and dotnet test.
func TRX() Format { return Format{Name: "trx", Parse: parseTRX} }

type trxRun struct {
	XMLName     xml.Name        `xml:"TestRun"`
	Results     []trxResult     `xml:"Results>UnitTestResult"`
	Definitions []trxDefinition `xml:"TestDefinitions>UnitTest"`
	Summary     trxSummary      `xml:"ResultSummary"`
}

type trxResult struct {
	TestID  string `xml:"testId,attr"`
	Name    string `xml:"testName,attr"`
	Outcome string `xml:"outcome,attr"`
	Message string `xml:"Output>ErrorInfo>Message"`
	Stack   string `xml:"Output>ErrorInfo>StackTrace"`
	// Rows holds the results of a test that runs once for each row of data.
	Rows []trxResult `xml:"InnerResults>UnitTestResult"`
}

type trxDefinition struct {
	ID     string `xml:"id,attr"`
	Method struct {
		Class string `xml:"className,attr"`
	} `xml:"TestMethod"`
}

type trxSummary struct {
	Outcome  string `xml:"outcome,attr"`
	Counters struct {
		Total  int `xml:"total,attr"`
		Failed int `xml:"failed,attr"`
	} `xml:"Counters"`
	Notes []string `xml:"RunInfos>RunInfo>Text"`
}

var (
	trxFrame = sync.OnceValue(func() *regexp.Regexp {
		// The words "in" and "line" are in the language of the machine.
		return regexp.MustCompile(`(?m)\) \S+ (.+\.(?:cs|fs|vb)):\S+ (\d+)`)
	})
	// trxControl matches the control characters that loggers write as references, though XML forbids them.
	trxControl = text.Pattern(`&#x(?:[0-8BCEF]|1[0-9A-F]);`)
)

func parseTRX(into *Report, source io.Reader) error {
	data, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	var run trxRun
	err = newJUnitDecoder(strings.NewReader(trxControl().ReplaceAllString(string(data), ""))).Decode(&run)
	if errors.Is(err, io.EOF) {
		return errors.New("the report holds no TRX test run")
	}
	if err != nil {
		return fmt.Errorf("the TRX report is cut off or damaged: %w", err)
	}

	classes := map[string]string{}
	for _, definition := range run.Definitions {
		// Older versions add the assembly after a comma.
		classes[definition.ID], _, _ = strings.Cut(definition.Method.Class, ",")
	}
	first := len(into.Tests)
	for _, result := range run.Results {
		result.addTo(into, classes[result.TestID])
	}
	return run.Summary.check(into.Tests[first:])
}

func (r trxResult) addTo(into *Report, class string) {
	name := strings.TrimPrefix(r.Name, class+".")
	test := Test{ID: strings.TrimPrefix(class+"."+name, "."), Name: name, Outcome: Failed, Group: len(r.Rows) > 0}
	switch r.Outcome {
	case "Passed", "PassedButRunAborted", "Warning", "Completed":
		test.Outcome = Passed
	case "NotExecuted", "Inconclusive":
		test.Outcome = Skipped
	case "Failed", "Error", "Timeout", "NotRunnable":
		test.Message = strings.TrimSpace(r.Message + "\n" + r.Stack)
		test.File, test.Line = trxPlace(r.Stack, class)
	default:
		into.MarkIncomplete(fmt.Sprintf("%s did not end: its outcome is %q", test.ID, r.Outcome))
	}
	test.Group = test.Group && test.Outcome == Failed
	into.Add(test)
	for _, row := range r.Rows {
		row.addTo(into, class)
	}
}

// trxPlace prefers a frame of the test's own class to the first one that has a file.
func trxPlace(stack, class string) (file string, line int) {
	frames := strings.Split(stack, "\n")
	own := slices.DeleteFunc(slices.Clone(frames), func(frame string) bool { return !strings.Contains(frame, class+".") })
	for _, frame := range slices.Concat(own, frames) {
		if found := trxFrame().FindStringSubmatch(frame); found != nil {
			line, _ = strconv.Atoi(found[2])
			return strings.ReplaceAll(found[1], `\`, "/"), line
		}
	}
	return "", 0
}

func (s trxSummary) check(tests []Test) error {
	failed := slices.ContainsFunc(tests, func(test Test) bool { return test.Outcome == Failed })
	// A test host that crashes leaves the outcome at Failed, and says so only in a note.
	aborted := slices.ContainsFunc(s.Notes, func(note string) bool { return strings.Contains(note, "test run was aborted") })
	switch {
	case aborted:
		return errors.New("the test run was aborted")
	case !slices.Contains([]string{"Completed", "Passed", "Failed", "Warning"}, s.Outcome):
		return fmt.Errorf("the test run did not end: its outcome is %s", cmp.Or(s.Outcome, "missing"))
	case (s.Outcome == "Failed" || s.Counters.Failed > 0) && !failed:
		return errors.New("the report counts failures that it does not list")
	case s.Counters.Total > len(tests):
		return fmt.Errorf("the report counts %d tests and lists %d", s.Counters.Total, len(tests))
	}
	return nil
}
