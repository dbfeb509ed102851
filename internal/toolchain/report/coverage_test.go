package report

import (
	"fmt"
	"strings"
	"testing"
)

var coverageReports = map[string]string{
	"LCOV": "TN:\nSF:shop/Fee.java\nFN:1,fee\nDA:2,1e+21,checksum\n\nDA:3,0\nend_of_record\n",
	"Cobertura": `<?xml version="1.0" encoding="ISO-8859-1"?>
<coverage><packages><package name="x"><classes><class filename="shop\Fee.java"><lines>
<line number="2" hits="10"/><line number="3" hits="0"/></lines></class></classes></package></packages></coverage>`,
	"JaCoCo": `<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report><package name="shop"><class name="shop/Fee"/><sourcefile name="Fee.java">
<line nr="2" mi="1" ci="3"/><line nr="3" mi="2" ci="0"/></sourcefile></package></report>`,
}

func TestCoverageReportsAsTheyAreSaved(t *testing.T) {
	for format, clean := range coverageReports {
		for _, saved := range []string{clean, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n")} {
			var got []string
			err := ReadCoverage(strings.NewReader(saved), func(file string, line int, ran bool) {
				got = append(got, fmt.Sprint(file, " ", line, ran))
			})
			if want := "[shop/Fee.java 2 true shop/Fee.java 3 false]"; err != nil || fmt.Sprint(got) != want {
				t.Errorf("%s: got %v, %v; want %s", format, got, err, want)
			}
		}
	}
}

func TestWhatIsNoCoverageReportIsRefused(t *testing.T) {
	for _, saved := range []string{"", "mode: set\n", "SF:a.c\nDA:one\n", "<coverage><class filename='a.c'><line number='1'"} {
		if ReadCoverage(strings.NewReader(saved), func(string, int, bool) {}) == nil {
			t.Errorf("%q was read", saved)
		}
	}
}

func FuzzCoverage(f *testing.F) {
	for _, seed := range coverageReports {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		lines := 0
		if ReadCoverage(strings.NewReader(saved), func(string, int, bool) { lines++ }) == nil && lines == 0 {
			t.Error("a report without lines was read")
		}
	})
}
