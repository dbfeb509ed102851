package newcode

import (
	"slices"
	"testing"
)

func TestWhichLinesAreNew(t *testing.T) {
	const between = "\nfunc kept() {\n\tone()\n\ttwo()\n}\n\n"
	for name, test := range map[string]struct {
		before, after string
		want          []int
	}{
		"a line moved within the file": {
			before: "func a() {\n\tcharge(fee)\n}\n" + between + "func b() {\n}\n",
			after:  "func a() {\n}\n" + between + "func b() {\n\tcharge(fee)\n}\n",
		},
		"a return that is alike by chance": {
			before: "func a() {\n\treturn false\n}\n" + between + "func b() {\n}\n",
			after:  "func a() {\n}\n" + between + "func b() {\n\treturn false\n}\n",
			want:   []int{10},
		},
		"an error passed on that is alike by chance": {
			before: "func a() {\n\treturn nil, err\n}\n" + between + "func b() {\n}\n",
			after:  "func a() {\n}\n" + between + "func b() {\n\treturn nil, err\n}\n",
			want:   []int{10},
		},
		"a return that moved with its condition": {
			before: "func a() {\n\tif late {\n\t\treturn false\n\t}\n}\n" + between + "func b() {\n}\n",
			after:  "func a() {\n}\n" + between + "func b() {\n\tif late {\n\t\treturn false\n\t}\n}\n",
		},
		"a return that was put under a condition": {
			before: "func a() {\n\treturn false\n}\n",
			after:  "func a() {\n\tif late {\n\t\treturn false\n\t}\n}\n",
			want:   []int{2},
		},
	} {
		if got := Of("a.go", test.before, test.after).Lines; !slices.Equal(got, test.want) {
			t.Errorf("%s: the new lines are %v, want %v", name, got, test.want)
		}
	}
}
