package inline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// Transplant returns the code of into with the tests of from. A test that documents something which into lacks is left out.
func Transplant(name, from, into string) string {
	if into == "" || max(len(from), len(into)) > MaxFileSize || !Changed(name, from, into) {
		return into
	}
	d := dialectOf(name)
	t := transplant{from: from, into: into, donors: d.slots(from), hosts: d.slots(into)}
	return t.apply(slices.Concat(t.replacements(), t.insertions()))
}

type transplant struct {
	from, into    string
	donors, hosts []slot
}

// A splice replaces a part of a text.
type splice struct {
	lexer.Range
	text string
}

func byKey(slots []slot) map[string]slot {
	found := make(map[string]slot, len(slots))
	for _, s := range slots {
		found[s.key] = s
	}
	return found
}

// replacements gives each place that both files have the donor's tests, and removes the tests that only the host has.
func (t transplant) replacements() []splice {
	donors := byKey(t.donors)
	var splices []splice
	for _, host := range t.hosts {
		donor := donors[host.key]
		switch {
		case slices.Equal(donor.tests, host.tests):
		case donor.kind == helperSlot && len(host.tests) == 0: // the helper has become a part of the code
		case len(donor.tests) > 0:
			splices = append(splices, t.move(donor, host))
		case host.kind != helperSlot:
			splices = append(splices, splice{Range: host.Range, text: host.filler})
		}
	}
	return splices
}

// insertions adds the donor's tests that stand by themselves, and of which the host has no version.
func (t transplant) insertions() []splice {
	hosts := byKey(t.hosts)
	var splices []splice
	for _, donor := range t.donors {
		_, replaced := hosts[donor.key]
		end, hasScope := hosts[donor.scope]
		if len(donor.tests) > 0 && !replaced && hasScope {
			splices = append(splices, t.move(donor, end))
		}
	}
	return splices
}

func (t transplant) move(donor, host slot) splice {
	moved := strings.ReplaceAll(t.from[donor.Start:donor.End], "\r\n", "\n")
	// Only documentation follows the indentation of its host, since code may hold strings of several lines.
	if donor.kind == documentationSlot {
		moved = strings.ReplaceAll(moved, "\n"+donor.indent, "\n"+host.indent)
	}
	moved = host.before + moved + host.after
	if strings.Contains(t.into, "\r\n") {
		moved = strings.ReplaceAll(moved, "\n", "\r\n")
	}
	return splice{Range: host.Range, text: moved}
}

func (t transplant) apply(splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var out strings.Builder
	copied := 0
	for _, s := range splices {
		// What lies inside a replaced part has been replaced with it.
		if s.Start >= copied {
			out.WriteString(t.into[copied:s.Start] + s.text)
			copied = s.End
		}
	}
	return out.String() + t.into[copied:]
}
