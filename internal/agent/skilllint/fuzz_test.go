package skilllint

import "testing"

func FuzzHeader(f *testing.F) {
	f.Add("name: refunds\ndescription: Handles refunds\n")
	f.Add("name: &a [x]\ndescription: *a\n? {a: b}\n: c\n")
	f.Fuzz(func(t *testing.T, header string) {
		s := skill{file: "skills/refunds/SKILL.md"}
		s.checkHeader(header)
		for _, problem := range s.problems {
			if problem.Line < 1 || problem.Message == "" {
				t.Errorf("%+v does not say what is wrong, and where", problem)
			}
		}
	})
}
