package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// readTAP counts top-level test points. Subtests speak through their parent.
func readTAP(r *Report, source io.Reader) error {
	point := regexp.MustCompile(`^(not )?ok\b\s*(\d*)\s*(?:- ?)?((?:\\.|.)*?)\s*(?:#\s*(?i:(skip|todo)).*)?$`)
	plan := regexp.MustCompile(`^1\.\.(\d+)\s*(?:#.*)?$`)
	var last *Test
	var bailed error
	var subtests string
	planned, seen := -1, 0
	flush := func() {
		if last != nil && last.Outcome == Failed {
			if last.File, last.Line = r.locate(last.Message, ""); last.File == "" {
				last.File, last.Line = r.locate(subtests, "")
			}
		}
		if last != nil {
			r.add(*last)
		}
		last = nil
	}
	err := eachLine(source, func(raw []byte) bool {
		line := strings.TrimRight(string(raw), " \t\r")
		if found := point.FindStringSubmatch(line); found != nil {
			flush()
			seen++
			name := cmp.Or(strings.ReplaceAll(found[3], `\#`, "#"), "test "+strconv.Itoa(seen))
			last = &Test{ID: name, Name: name, Outcome: Passed}
			if found[4] != "" {
				last.Outcome = Skipped
			} else if found[1] != "" {
				last.Outcome, last.Message = Failed, subtests
			}
			subtests = ""
		} else if found := plan.FindStringSubmatch(line); found != nil {
			flush()
			n, _ := strconv.Atoi(found[1])
			planned = max(planned, 0) + n // several streams may follow one another
		} else if strings.HasPrefix(strings.ToLower(line), "bail out!") {
			bailed = fmt.Errorf("the tests bailed out: %s", strings.TrimSpace(line[len("bail out!"):]))
		} else if strings.HasPrefix(line, "# Subtest") {
			flush()
		} else if last != nil && last.Outcome == Failed {
			last.Message = extend(last.Message, line+"\n")
		} else if subtests != "" || strings.HasPrefix(strings.TrimSpace(line), "not ok") {
			subtests = extend(subtests, line+"\n")
		}
		return bailed == nil
	})
	flush()
	switch {
	case err != nil || bailed != nil:
		return cmp.Or(err, bailed)
	case planned < 0:
		return errors.New("the report is cut off: it has no TAP plan")
	case planned != seen:
		return fmt.Errorf("the report plans %d tests and holds %d", planned, seen)
	}
	return nil
}
