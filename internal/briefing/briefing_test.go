package briefing

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyBlockingRulesExceedABudget(t *testing.T) {
	section := rapid.Custom(func(t *rapid.T) Section {
		return Section{Title: rapid.StringMatching(`[A-Z][a-z]{2,12}`).Draw(t, "title"), Rank: rapid.IntRange(Binding, 3).Draw(t, "rank"), Rest: "zl more",
			Items: rapid.SliceOfN(rapid.StringMatching(`- [a-z 返金]{1,90}`), 0, 6).Draw(t, "items")}
	})
	rapid.Check(t, func(t *rapid.T) {
		sections, budget := rapid.SliceOfN(section, 0, 6).Draw(t, "sections"), rapid.IntRange(1, 900).Draw(t, "budget")
		binding := slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.Rank != Binding })
		packet, rules := Assemble(sections, budget), Assemble(binding, 1<<20)
		if Tokens(packet.Text) > budget && packet.Text != rules.Text {
			t.Fatalf("%d tokens:\n%s", Tokens(packet.Text), packet.Text)
		}
		for _, s := range binding {
			if !strings.Contains(packet.Text, strings.Join(s.Items, "\n")) {
				t.Fatalf("%q is cut", s.Items)
			}
		}
		items := strings.Count(packet.Text, "\n- ")
		for _, omission := range packet.Omitted {
			items += omission.Items
		}
		for _, s := range sections {
			items -= len(s.Items)
		}
		if items != 0 {
			t.Fatalf("%d items are unaccounted for", items)
		}
		if len(packet.Omitted) > 0 && budget > rules.Tokens+15 && !strings.Contains(packet.Text, "Left out: ") {
			t.Fatalf("it does not say what it left out:\n%s", packet.Text)
		}
	})
}
