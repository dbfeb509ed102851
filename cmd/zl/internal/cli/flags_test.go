package cli

import (
	"slices"
	"testing"
)

func TestPhrasesKeepNumbersWhole(t *testing.T) {
	tests := []struct {
		name   string
		values list
		want   []string
	}{
		{name: "not given", values: nil, want: nil},
		{name: "given empty", values: list{""}, want: []string{""}},
		{name: "words", values: list{"a,b", "c"}, want: []string{"a", "b", "c"}},
		{name: "thousands", values: list{"at most 1,030,000,then stop"}, want: []string{"at most 1,030,000", "then stop"}},
		{name: "short numbers", values: list{"1,20,3"}, want: []string{"1", "20", "3"}},
		{name: "number after a word", values: list{"limit,300"}, want: []string{"limit", "300"}},
		{name: "leading comma", values: list{",300"}, want: []string{"", "300"}},
	}
	for _, test := range tests {
		if got := test.values.phrases(); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAnAliasIsNotTakenFromTheTarget(t *testing.T) {
	args := []string{"--target", "status", "status", "--", "status"}
	want := []string{"--target", "status", "workflow", "status", "--", "status"}
	if got := expandAlias(args, tree().routes()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
