package links

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zl/zl/internal/docs/requirement"
	"github.com/zl/zl/trace"
)

func TestIDsAsPeopleWriteThem(t *testing.T) {
	requirements := []trace.Requirement{{ID: "pay/包裹", Format: requirement.OpenSpec}, {ID: "pay/包裹上限", Format: requirement.OpenSpec}}
	for n := 1; n <= 4; n++ {
		requirements = append(requirements,
			trace.Requirement{ID: fmt.Sprint("REQ-", n), Format: requirement.PlainID},
			trace.Requirement{ID: fmt.Sprint("01-a/FR-00", n), Format: requirement.SpecKit})
	}
	requirements = append(requirements, trace.Requirement{ID: "REQ-2a", Format: requirement.PlainID})
	finder, err := NewFinder(requirements, requirement.DefaultIDPattern)
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"// ＲＥＱ－２を確認":                   "REQ-2",
		"// REQ-2a":                     "REQ-2a",
		"// REQ-1, 3 and 4":             "REQ-1 REQ-3 REQ-4",
		"// REQ-1, 3 retries":           "REQ-1",
		"// REQ-1/REQ-3":                "REQ-1 REQ-3",
		"// REQ-1..3":                   "REQ-1 REQ-2 REQ-3",
		"// REQ-2 through REQ-4 hold":   "REQ-2 REQ-3 REQ-4",
		"// REQ-2～4":                    "REQ-2 REQ-3 REQ-4",
		"// 01-a/FR-001–003":            "01-a/FR-001 01-a/FR-002 01-a/FR-003",
		"// FR-001/004":                 "01-a/FR-001 01-a/FR-004",
		"// 验证pay/包裹上限的规则":              "pay/包裹上限",
		"// 需求：包裹上限":                    "pay/包裹上限",
		`t.Run("REQ-1 holds", nil)`:     "REQ-1",
		`{name: "REQ-1", in: "REQ-2"},`: "REQ-1",
		`parse("REQ-1: a sample")`:      "",
		`spec := "REQ-99"`:              "",
		"spec := `\nREQ-1 A\n`":         "",
	} {
		var got []string
		for _, link := range finder.In("a_test.go", []byte("func TestA() {\n\t"+source+"\n}\n"), true) {
			got = append(got, link.Requirement)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s links %q, want %q", source, got, want)
		}
	}
}
