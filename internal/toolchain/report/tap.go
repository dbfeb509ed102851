package report

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"
)

// TAP is the Test Anything Protocol. Only top-level test points count, and subtests speak through their parent.
func TAP() Format { return Format{Name: "tap", Parse: parseTAP} }

var (
	tapPoint = text.Pattern(`^(not )?ok\b\s*(\d*)\s*(?:- ?)?((?:\\.|.)*?)\s*(?:#\s*(?i:(skip|todo)).*)?$`)
	tapPlan  = text.Pattern(`^1\.\.(\d+)\s*(?:#.*)?$`)
)

type tapParser struct {
	report *Report
	// open is the last test point, which the next lines may still describe.
	open          *Test
	subtestOutput string
	hasPlan       bool
	planned       int
	seen          int
	bailedOut     error
}

func parseTAP(into *Report, source io.Reader) error {
	parser := tapParser{report: into}
	err := eachLine(source, func(line []byte) bool {
		parser.readLine(strings.TrimRight(string(line), " \t\r"))
		return parser.bailedOut == nil
	})
	parser.closeTest()
	switch {
	case err != nil:
		return err
	case parser.bailedOut != nil:
		return parser.bailedOut
	case !parser.hasPlan:
		return errors.New("the report is cut off: it has no TAP plan")
	case parser.planned != parser.seen:
		return fmt.Errorf("the report plans %d tests and holds %d", parser.planned, parser.seen)
	}
	return nil
}

func (p *tapParser) readLine(line string) {
	if point := tapPoint().FindStringSubmatch(line); point != nil {
		p.closeTest()
		p.openTest(point)
		return
	}
	if plan := tapPlan().FindStringSubmatch(line); plan != nil {
		p.closeTest()
		count, _ := strconv.Atoi(plan[1])
		p.hasPlan = true
		p.planned += count // several streams may follow one another
		return
	}
	const bailOut = "bail out!"
	switch {
	case strings.HasPrefix(strings.ToLower(line), bailOut):
		p.bailedOut = fmt.Errorf("the tests bailed out: %s", strings.TrimSpace(line[len(bailOut):]))
	case strings.HasPrefix(line, "# Subtest"):
		p.closeTest()
	case p.open != nil && p.open.Outcome == Failed:
		p.open.Message = extend(p.open.Message, line+"\n")
	case p.subtestOutput != "" || strings.HasPrefix(strings.TrimSpace(line), "not ok"):
		p.subtestOutput = extend(p.subtestOutput, line+"\n")
	}
}

func (p *tapParser) openTest(point []string) {
	failed := point[1] != ""
	skipped := point[4] != ""
	p.seen++
	name := strings.ReplaceAll(point[3], `\#`, "#")
	if name == "" {
		name = "test " + strconv.Itoa(p.seen)
	}
	p.open = &Test{ID: name, Name: name, Outcome: Passed}
	if skipped {
		p.open.Outcome = Skipped
	} else if failed {
		p.open.Outcome = Failed
		p.open.Message = p.subtestOutput
	}
	p.subtestOutput = ""
}

func (p *tapParser) closeTest() {
	if p.open == nil {
		return
	}
	test := *p.open
	p.open = nil
	if test.Outcome == Failed {
		test.File, test.Line = p.report.Locate(test.Message, "")
		if test.File == "" {
			test.File, test.Line = p.report.Locate(p.subtestOutput, "")
		}
	}
	p.report.Add(test)
}
