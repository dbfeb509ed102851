package glob

import "testing"

func TestMatch(t *testing.T) {
	tests := []struct {
		list, path string
		want       bool
	}{
		{list: "src", path: "src/a/b.go", want: true},
		{list: "src", path: "src2/a.go"},
		{list: "./", path: "a.go", want: true},
		{list: "src/*", path: "src/a/b.go"},
		{list: "packages/*/src", path: "packages/a/src/b.ts", want: true},
		{list: "app/[id]/page.tsx", path: "app/[id]/page.tsx", want: true},
		{list: "*.{go,md}, docs", path: "a.md", want: true},
		{list: "src, !src/gen", path: "src/gen/a.go"},
		{list: "src, !src/gen, src/gen/a.go", path: "src/gen/a.go", want: true},
	}
	for _, test := range tests {
		if got := Match(Split(test.list), test.path); got != test.want {
			t.Errorf("%q covers %s: %v", test.list, test.path, got)
		}
	}
}

func TestShared(t *testing.T) {
	tests := []struct {
		a, b string
		want bool
	}{
		{a: "src", b: "src/a.go", want: true},
		{a: "src", b: "src2"},
		{a: "src/**", b: "**/*.go", want: true},
		{a: "src/a*", b: "src/*.go", want: true},
		{a: "src/*.go", b: "src/*.md"},
		{a: "src/*.go", b: "docs/**"},
		{a: "!src", b: "src"},
	}
	for _, test := range tests {
		forward := Shared([]string{test.a}, []string{test.b}) != ""
		backward := Shared([]string{test.b}, []string{test.a}) != ""
		if forward != test.want || backward != test.want {
			t.Errorf("%s and %s overlap: %v, and the other way round: %v", test.a, test.b, forward, backward)
		}
	}
}
