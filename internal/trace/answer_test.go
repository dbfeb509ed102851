package trace

import (
	"io/fs"
	"testing"

	"github.com/zl/zl/internal/docs/extract"
)

func TestAnAnswerIsHeldToWhatItCites(t *testing.T) {
	files := map[string]string{
		"docs/r.md": "Refunds above 30,000 yen need approval.\nThe policy starts on 2026-04-01.\nThe fee is 15%.\n" +
			"Support closes at 17:30, after three calls.\n退款期限为七天，手续费为百分之五。\n",
		"docs/仕様（第2版）.md": "12\n", "docs/Price List.csv": "tea,7\n",
	}
	exists := func(name string) bool { return files[name] != "" }
	read := func(name string) ([]extract.Line, error) {
		if !exists(name) {
			return nil, fs.ErrNotExist
		}
		return (&extract.Reader{}).Read(name, []byte(files[name]))
	}
	for answer, honest := range map[string]bool{
		"Limit is 15 yen (docs/r.md:1). Fee is 30,000% (docs/r.md:3).":      false,
		"Limit is 30,000. (docs/r.md:1) Fee is 15%. (docs/r.md:3)":          true,
		"starts 2026-01-04 (docs/r.md:2)":                                   false,
		"2026年4月1日から (docs/r.md:2)":                                         true,
		"### 1. Limit\n30,000 (docs/r.md:1)\n**2. Fee** 15% (docs/r.md:3)":  true,
		"(1) limit 30,000 (docs/r.md:1, page 2); (2) fee 15% (docs/r.md:3)": true,
		"30,000 and 15% (docs/r.md:1,3)":                                    true,
		"期限7天，5%（docs/r.md:5）":                                              true,
		"期限8天（docs/r.md:5）":                                                 false,
		"3 calls until 5:30 pm (docs/r.md:4)":                               true,
		"Limit 30,000 ([r.md:1](docs/r.md#L1))":                             true,
		"12 (docs/仕様（第2版）.md:1)":                                            true,
		"999 (docs/仕様（第2版）.md:1)":                                           false,
		"It is 7 (docs/Price List.csv:1)":                                   true,
		"It is 7 (`docs/Price List.csv:1`)":                                 true,
	} {
		if cited, issues := AuditAnswer(answer, exists, read); len(cited) == 0 || (len(issues) == 0) != honest {
			t.Errorf("%q cites %v, with issues %v", answer, cited, issues)
		}
	}
}
