// Package briefing fits what an agent should know into a budget of tokens.
package briefing

import (
	"cmp"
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

	hasNote bool
}

// OmitsSilently reports whether something is left out, and the budget had no room for a note that says so.
func (p Packet) OmitsSilently() bool { return len(p.Omitted) > 0 && !p.hasNote }

// Omission counts what a section lost.
type Omission struct {
	Section string `json:"section"`
	Items   int    `json:"items"`
	Get     string `json:"get"`
}

// A token is taken to be four ASCII characters or one other character, which errs on the high side for most tokenizers.
const perToken = 4

// cost measures a text in ASCII characters.
func cost(s string) int {
	total := 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			total++
		} else {
			total += perToken
		}
	}
	return total
}

// Tokens estimates the size of a text.
func Tokens(s string) int { return (cost(s) + perToken - 1) / perToken }

// Assemble keeps the binding sections, and as much of the rest as the budget holds beside a note on what is left out.
func Assemble(sections []Section, budget int) Packet {
	room := budget * perToken
	if all := selectItems(sections, room); len(all.omitted) == 0 {
		return all.packet(budget, "")
	}

	// A note is longest when all but the binding sections is left out, so that much is set aside for it.
	binding := selectItems(sections, 0)
	spare := room - cost(binding.text)
	if reserved := cost(detailedNote(binding.omitted)); reserved <= spare/2 {
		chosen := selectItems(sections, room-reserved)
		return chosen.packet(budget, detailedNote(chosen.omitted))
	}
	if reserved := cost(shortNote(binding.omitted)); reserved <= spare {
		chosen := selectItems(sections, room-reserved)
		return chosen.packet(budget, shortNote(chosen.omitted))
	}
	return binding.packet(budget, "")
}

// Summary is the short form, for handoffs and the start of a session: the binding sections, and under 2,000 characters of the rest.
func Summary(sections []Section) Packet {
	const tokensBeyondBinding = 490
	binding := selectItems(sections, 0)
	return Assemble(sections, Tokens(binding.text)+tokensBeyondBinding)
}

// selection is the text of the items that fit, and a count of the others.
type selection struct {
	text    string
	omitted []Omission
}

func (s selection) packet(budget int, note string) Packet {
	text := s.text + note
	if s.text == "" {
		text = strings.TrimPrefix(note, "\n")
	}
	return Packet{Text: text, Tokens: Tokens(text), Budget: budget, Omitted: s.omitted, hasNote: note != ""}
}

// selectItems keeps the binding items, and then each item that still fits the room, which is measured by cost.
func selectItems(sections []Section, room int) selection {
	room++ // the line break before the first heading is dropped
	kept := make([][]string, len(sections))
	for _, at := range byPriority(sections) {
		section := sections[at.section]
		piece := section.Items[at.item] + "\n"
		if len(kept[at.section]) == 0 {
			piece = "\n## " + section.Title + "\n\n" + piece
		}
		if need := cost(piece); need <= room || section.Rank == Binding {
			kept[at.section] = append(kept[at.section], piece)
			room -= need
		}
	}

	omitted := []Omission{}
	for i, section := range sections {
		if lost := len(section.Items) - len(kept[i]); lost > 0 {
			omitted = append(omitted, Omission{Section: section.Title, Items: lost, Get: section.Rest})
		}
	}
	text := strings.Join(slices.Concat(kept...), "")
	return selection{text: strings.TrimPrefix(text, "\n"), omitted: omitted}
}

type itemIndex struct{ section, item int }

// byPriority orders all items by their sections' ranks. Within a rank, every first item comes before any second one.
func byPriority(sections []Section) []itemIndex {
	var order []itemIndex
	for s, section := range sections {
		for i := range section.Items {
			order = append(order, itemIndex{section: s, item: i})
		}
	}
	slices.SortStableFunc(order, func(a, b itemIndex) int {
		byRank := cmp.Compare(sections[a.section].Rank, sections[b.section].Rank)
		return cmp.Or(byRank, cmp.Compare(a.item, b.item))
	})
	return order
}

func detailedNote(omitted []Omission) string {
	if len(omitted) == 0 {
		return ""
	}
	parts := make([]string, len(omitted))
	for i, o := range omitted {
		parts[i] = fmt.Sprintf("%d of %s (%s)", o.Items, o.Section, o.Get)
	}
	return "\nLeft out: " + strings.Join(parts, "; ") + ". For more, raise zl context --budget.\n"
}

func shortNote(omitted []Omission) string {
	if len(omitted) == 0 {
		return ""
	}
	items := 0
	for _, o := range omitted {
		items += o.Items
	}
	return fmt.Sprintf("\nLeft out: %d more; raise zl context --budget.\n", items)
}
