package prose

import (
	"slices"
	"testing"
)

func TestSentences(t *testing.T) {
	lines := []Line{
		{Number: 1, Text: "1. The fee is 1.5 yen. It is", Starts: true},
		{Number: 2, Text: "due at once"},
		{Number: 4, Text: "返金は七日", Starts: true},
		{Number: 5, Text: "以内。本当？"},
	}
	want := []Sentence{
		{Text: "1. The fee is 1.5 yen.", First: 1, Last: 1},
		{Text: "It is due at once", First: 1, Last: 2},
		{Text: "返金は七日以内。", First: 4, Last: 5},
		{Text: "本当？", First: 5, Last: 5},
	}
	if got := Sentences(lines); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
