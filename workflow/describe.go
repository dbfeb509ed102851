package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/text"
)

// Describe says in a few words what an event holds.
func Describe(event Event) string {
	switch e := event.(type) {
	case *Started:
		return fmt.Sprintf("%s, intent %s: %s", e.Kind, e.Intent, e.Request)
	case *Seen:
		return text.Count(len(e.Change)-len(e.Generated), "file") + " changed"
	case *Amended:
		return strings.TrimSpace(e.Intent + " " + strings.Join(e.Allow, ", ") + " " + e.Consent.String())
	case *Marked:
		return e.Gate + " " + e.Path
	case *Decided:
		return fmt.Sprintf("%d confirmed, %d open, %d contradictory", len(e.Confirmed), len(e.OpenQuestions), len(e.Contradictions))
	case *Accepted:
		return e.Consent.String()
	case *Waived:
		return fmt.Sprintf("%s, %s: %s %s", e.Gate, text.Count(len(e.Findings), "finding"), e.Reason, e.Consent)
	case *Allowed:
		return e.Permission + " " + e.Consent.String()
	case *Ran:
		return summarise(e.Run)
	case *Replayed:
		return e.Summary()
	case *Measured:
		run, all := proof.Coverage{Files: e.Files}.Counts()
		return fmt.Sprintf("%s runs %d of %s", e.Check, run, text.Count(all, "changed line"))
	case *Mutated:
		return fmt.Sprintf("the tests notice %s, and miss %d", text.Count(e.Killed, "mutant"), len(e.Survivors))
	case *Recorded:
		return strings.TrimSpace(e.Summary + " " + e.Command + " " + e.outcome())
	case *Traced:
		return e.Name + " is " + e.State
	case *Mapped:
		reached := text.Count(e.Files, "other file")
		return fmt.Sprintf("the change reaches %s, with %s to run", reached, text.Count(e.Tests, "test file"))
	case *TaskDone:
		return e.Task + " by " + e.Agent + ", " + cmp.Or(e.Command, "with no check")
	case *Blocked:
		return e.Reason
	case *Abandoned:
		return strings.TrimSpace(e.Reason + " " + e.Consent.String())
	case *Completed:
		return "with " + text.Count(len(e.Risks), "risk")
	}
	return ""
}

func (c Consent) String() string {
	strength := string(c.Strength)
	if c.Rejected != "" {
		strength = strings.TrimPrefix(strength+"; the signature is refused: "+c.Rejected, "; ")
	}
	if c.Text == "" {
		return "(" + strength + ")"
	}
	return fmt.Sprintf("%q (%s)", c.Text, strength) + c.source()
}

// source shows the sentence that a quotation was cut from, which may say something else.
func (c Consent) source() string {
	if c.Sentence == "" {
		return ""
	}
	return fmt.Sprintf(", from the sentence %q", c.Sentence)
}
