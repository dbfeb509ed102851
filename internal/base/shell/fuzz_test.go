package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzCommands(f *testing.F) {
	f.Add(`cd "a b" && env X=1 git -C .. push | tee -a log; sh -c 'rm -rf $(pwd)/x' > out`)
	f.Add("sed -i s/a/b/ f; cat <<E > g\ntext\nE\nfor i in 1 2; do xargs -n1 sudo mv; done")
	f.Add(`graphrag query "about {query}" '{query}' {query}`)
	f.Fuzz(func(t *testing.T, command string) {
		// These must not panic.
		_, _ = Analyse(command)
		Includes(command, "go test")
		Fill(command, "{query}", []string{"a'b"})

		if !utf8.ValidString(command) || strings.ContainsFunc(command, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return
		}
		calls, err := Calls("echo " + Quote(command))
		if err != nil || len(calls) != 1 || !slices.Equal(calls[0].Args(), []string{"echo", command}) {
			t.Errorf("quoted, it reads as %v: %v", calls, err)
		}
	})
}
