package links

import (
	"slices"
	"strings"
)

// Test is a test as its file declares it.
type Test struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Suites names the groups around it, the outermost first.
	Suites []string `json:"-"`
	// Body is its source up to the next declaration.
	Body string `json:"-"`
	// IsSuite says that it only groups other tests.
	IsSuite bool `json:"-"`
}

// String names the test as zl trace link takes it.
func (t Test) String() string {
	if t.Name == t.Path {
		return t.Path
	}
	return t.Path + "::" + t.Name
}

// Declared lists the tests of a test file. A script that declares none is one test, named by its path.
func Declared(name, content string) []Test {
	if isFixture(name) {
		return nil
	}
	var tests, open []Test
	var depths, starts []int
	number, offset := 0, 0
	for line := range strings.Lines(content) {
		number++
		if declared := declaredTest(line, content[offset:]); declared != "" {
			for len(open) > 0 && depths[len(open)-1] >= indentation(line) {
				open = open[:len(open)-1]
			}
			test := Test{Path: name, Line: number, Name: declared, IsSuite: strings.HasPrefix(strings.TrimSpace(line), "describe")}
			for _, around := range open {
				test.Suites = append(test.Suites, around.Name)
			}
			depths = append(depths[:len(open)], indentation(line))
			open = append(open, test)
			tests = append(tests, test)
			starts = append(starts, offset)
		}
		offset += len(line)
	}
	if len(tests) == 0 {
		return []Test{{Path: name, Line: 1, Name: name, Body: content}}
	}
	for i, end := range append(slices.Clone(starts[1:]), len(content)) {
		tests[i].Body = content[starts[i]:end]
	}
	return tests
}
