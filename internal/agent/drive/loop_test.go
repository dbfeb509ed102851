package drive

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/zl/zl/internal/agent/drive/logbook"
)

// Whatever the clients do and whatever zl finds, a lane ends, and it never plays more rounds than it may.
func TestEveryLaneEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms := logbook.Terms{
			MaxRounds: rapid.IntRange(1, 6).Draw(t, "rounds"),
			Clients:   make([]logbook.Client, rapid.IntRange(1, 3).Draw(t, "clients")),
		}
		mostStarts := (terms.MaxRounds + len(terms.Clients)) * startsPerClient
		var rounds []*logbook.Round
		for status, _ := ending(nil, terms); status == logbook.Running; status, _ = ending(rounds, terms) {
			rounds = append(rounds, &logbook.Round{
				End:     rapid.SampledFrom([]logbook.End{logbook.Finished, logbook.Crashed, logbook.Hung}).Draw(t, "end"),
				Tree:    rapid.StringMatching(`[a-z]`).Draw(t, "tree"),
				Failure: rapid.StringMatching(`[ab]`).Draw(t, "failure"),
			})
			if len(rounds) > mostStarts || len(logbook.OnlyFinished(rounds)) > terms.MaxRounds {
				t.Fatalf("still going after %d starts", len(rounds))
			}
		}
	})
}

func TestFailuresThatDifferOnlyByChanceAreTheSame(t *testing.T) {
	tests := []struct {
		a, b string
		same bool
	}{
		{a: "1 failed in 0.31s", b: "1 failed in 1.02s", same: true},
		{a: "<Fee at 0x7f3a>", b: "<Fee at 0x7e00>", same: true},
		{a: "got 3, want 4", b: "got 2, want 4", same: false},
	}
	for _, test := range tests {
		if same := failureDigest([]string{test.a}) == failureDigest([]string{test.b}); same != test.same {
			t.Errorf("%q and %q: same is %v", test.a, test.b, same)
		}
	}
}
