package memory

import (
	"regexp"
	"slices"
	"testing"
)

func TestWhatALessonWarnsOf(t *testing.T) {
	for lesson, want := range map[string][]string{
		"Never use `float64` for money; use `int64`.":    {"float64"},
		"Use `clock.Now()` instead of `time.Now()`.":     {"time.Now()"},
		"Don't call `a` or `b` in `handlers`.":           {"a", "b"},
		"`float64`を使わない。`int64`にする。":                     {"float64"},
		"不要用 `float64`，改用 `int64`":                       {"float64"},
		"The limit is in `config.go`.":                   nil,
		"Never commit without `make lint` having passed": nil,
	} {
		if got, _ := quotedCode(lesson); !slices.Equal(got, want) {
			t.Errorf("%s warns of %q, want %q", lesson, got, want)
		}
	}
}

func TestAPatternMatchesItsExample(t *testing.T) {
	for _, pattern := range []string{`float(32|64)`, `\bconsole\.log\(`, `^git push.*--force`, `sleep\(\d{2,}\)`, `[A-Z]+\s+TODO`} {
		if example := exampleOfPattern(pattern); !regexp.MustCompile(pattern).MatchString(example) {
			t.Errorf("%s does not match %q", pattern, example)
		}
	}
}
