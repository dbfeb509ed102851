package briefing

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func anySection(t *rapid.T) Section {
	return Section{
		Title: rapid.StringMatching(`[A-Z][a-z]{2,12}`).Draw(t, "title"),
		Items: rapid.SliceOfN(rapid.StringMatching(`- [a-z 返金]{1,90}`), 0, 6).Draw(t, "items"),
		Rank:  rapid.IntRange(Binding, 3).Draw(t, "rank"),
		Rest:  "zl more",
	}
}

func anyBriefing(t *rapid.T) (sections []Section, budget int) {
	sections = rapid.SliceOfN(rapid.Custom(anySection), 0, 6).Draw(t, "sections")
	budget = rapid.IntRange(1, 900).Draw(t, "budget")
	return sections, budget
}

func bindingAlone(sections []Section) Packet {
	binding := slices.DeleteFunc(slices.Clone(sections), func(s Section) bool { return s.Rank != Binding })
	return Assemble(binding, 1<<20)
}

func TestOnlyBindingSectionsExceedABudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sections, budget := anyBriefing(t)
		packet := Assemble(sections, budget)
		if Tokens(packet.Text) > budget && packet.Text != bindingAlone(sections).Text {
			t.Fatalf("%d tokens:\n%s", Tokens(packet.Text), packet.Text)
		}
	})
}

func TestBindingSectionsAreKeptWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sections, budget := anyBriefing(t)
		packet := Assemble(sections, budget)
		for _, s := range sections {
			if s.Rank == Binding && !strings.Contains(packet.Text, strings.Join(s.Items, "\n")) {
				t.Fatalf("%q is cut", s.Items)
			}
		}
	})
}

func TestWhatIsLeftOutIsCountedAndSaid(t *testing.T) {
	const shortNoteTokens = 15
	rapid.Check(t, func(t *rapid.T) {
		sections, budget := anyBriefing(t)
		packet := Assemble(sections, budget)

		given := 0
		for _, s := range sections {
			given += len(s.Items)
		}
		omitted := 0
		for _, omission := range packet.Omitted {
			omitted += omission.Items
		}
		if kept := strings.Count(packet.Text, "\n- "); kept+omitted != given {
			t.Fatalf("of %d items, %d are kept and %d omitted", given, kept, omitted)
		}

		noteFits := budget > bindingAlone(sections).Tokens+shortNoteTokens
		if omitted > 0 && noteFits && !strings.Contains(packet.Text, "Left out: ") {
			t.Fatalf("it does not say what it left out:\n%s", packet.Text)
		}
	})
}
