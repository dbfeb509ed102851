package guards

import (
	"testing"

	"github.com/zl/zl/internal/check/rename"
)

func TestOnlyASkipThatAsksTheCodeMayBeTheChangesDoing(t *testing.T) {
	code := Read([]rename.File{{Path: "fee.go", Old: "var Enabled = true\n", New: "var Enabled = false\n"}})
	for _, test := range []struct {
		source string
		want   bool
	}{
		{"if !Enabled {\n t.Skip()\n}", true},
		{"if !shop.IsOpen() {\n t.Skip()\n}", true},
		{"var slow = flag.Bool(\"slow\", Enabled, \"\")\nif !*slow {\n t.Skip()\n}", true},
		{"var slow = flag.Bool(\"slow\", false, \"\")\nif !*slow {\n t.Skip()\n}", false},
		{"if testing.Short() {\n t.Skip()\n}", false},
		{"if runtime.GOOS == \"windows\" {\n t.Skip()\n}", false},
	} {
		if got := code.MaySkip(test.source); got != test.want {
			t.Errorf("%q: got %v, want %v", test.source, got, test.want)
		}
	}
}
