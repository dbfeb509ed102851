// Package briefing fits what an agent should know into a budget of tokens.
package briefing

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// DefaultBudget is in tokens.
const DefaultBudget = 2000

// Section is a titled part of a packet. Sections are printed in the order given.
type Section struct {
	Title string
	// Items are whole pieces of Markdown, the most important first. None is ever shortened.
	Items []string
	// Rank says which sections give way to which: the lowest stays longest. Sections of one rank take turns.
	Rank int
	// Rest says how to get what is left out.
	Rest string
}

// Binding is the rank of what is kept whatever the budget.
const Binding = 0

// Packet is an assembled context.
type Packet struct {
	Text    string     `json:"text"`
	Tokens  int        `json:"tokens"`
	Budget  int        `json:"budget"`
	Omitted []Omission `json:"omitted"`
}

// Omission counts what a section lost.
type Omission struct {
	Section string `json:"section"`
	Items   int    `json:"items"`
	Get     string `json:"get"`
}

// A token is taken to be four ASCII characters or one other character, which errs on the high side for most tokenizers.
const perToken = 4

func cost(s string) (n int) {
	for _, r := range s {
		if n++; r >= utf8.RuneSelf {
			n += perToken - 1
		}
	}
	return n
}

// Tokens estimates the size of a text.
func Tokens(s string) int { return (cost(s) + perToken - 1) / perToken }

func heading(title string) string { return "\n## " + title + "\n\n" }

// Assemble keeps the binding sections, and as much of the rest as the budget holds beside a note on what is left out.
func Assemble(sections []Section, budget int) Packet {
	if whole := fill(sections, budget, 0, nil); len(whole.Omitted) == 0 {
		return whole
	}
	bare := fill(sections, 0, 0, nil)
	room := budget*perToken - cost(bare.Text)
	// The note is longest when everything is left out, so that much is set aside.
	if need := cost(detailedNote(bare.Omitted)); need <= room/2 {
		return fill(sections, budget, need, detailedNote)
	}
	if need := cost(shortNote(bare.Omitted)); need <= room {
		return fill(sections, budget, need, shortNote)
	}
	bare.Budget = budget
	return bare
}

// Summary is the short form, for handoffs and the start of a session: the binding sections, and under 2,000 characters of the rest.
func Summary(sections []Section) Packet {
	const beyondBinding = 490
	return Assemble(sections, fill(sections, 0, 0, nil).Tokens+beyondBinding)
}

func detailedNote(omitted []Omission) string {
	parts := make([]string, len(omitted))
	for i, o := range omitted {
		parts[i] = fmt.Sprintf("%d of %s (%s)", o.Items, o.Section, o.Get)
	}
	return "\nLeft out: " + strings.Join(parts, "; ") + ". For more, raise zl context --budget.\n"
}

func shortNote(omitted []Omission) string {
	items := 0
	for _, o := range omitted {
		items += o.Items
	}
	return fmt.Sprintf("\nLeft out: %d more; raise zl context --budget.\n", items)
}

func fill(sections []Section, budget, reserved int, note func([]Omission) string) Packet {
	type place struct{ section, item int }
	var order []place
	for s, section := range sections {
		for i := range section.Items {
			order = append(order, place{s, i})
		}
	}
	slices.SortStableFunc(order, func(a, b place) int {
		if byRank := sections[a.section].Rank - sections[b.section].Rank; byRank != 0 {
			return byRank
		}
		return a.item - b.item
	})
	kept, room := make([][]string, len(sections)), budget*perToken-reserved+1 // the first heading needs no line before it
	for _, at := range order {
		section := sections[at.section]
		piece := section.Items[at.item] + "\n"
		if len(kept[at.section]) == 0 {
			piece = heading(section.Title) + piece
		}
		if need := cost(piece); need <= room || section.Rank == Binding {
			kept[at.section], room = append(kept[at.section], piece), room-need
		}
	}
	packet := Packet{Budget: budget, Omitted: []Omission{}, Text: strings.Join(slices.Concat(kept...), "")}
	for s, section := range sections {
		if lost := len(section.Items) - len(kept[s]); lost > 0 {
			packet.Omitted = append(packet.Omitted, Omission{section.Title, lost, section.Rest})
		}
	}
	if note != nil && len(packet.Omitted) > 0 {
		packet.Text += note(packet.Omitted)
	}
	packet.Text = strings.TrimPrefix(packet.Text, "\n")
	packet.Tokens = Tokens(packet.Text)
	return packet
}
