// Command bench measures zl against references, for scripts/bench.sh.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_AUTHOR_NAME": "bench", "GIT_COMMITTER_NAME": "bench",
		"GIT_AUTHOR_EMAIL": "bench@example.invalid", "GIT_COMMITTER_EMAIL": "bench@example.invalid", "TMPDIR": os.Args[1]} {
		check(os.Setenv(name, value))
	}
	for _, b := range []struct {
		name string
		run  func(folder)
	}{{"verdict", verdict}, {"replays", replays}, {"hooks", hooks}, {"documents", documents}, {"codemap", codeMap}, {"history", history}, {"retrieval", retrieval}} {
		if len(os.Args) == 2 || slices.Contains(os.Args[2:], b.name) {
			dir := filepath.Join(os.Args[1], b.name)
			check(os.Mkdir(dir, 0o755))
			b.run(folder(dir))
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type folder string

// cost is the time of a command and of its children.
type cost struct {
	cpu, wall time.Duration
	peak      int64
}

func (f folder) run(stdin string, args ...string) cost {
	cmd := exec.CommandContext(context.Background(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = string(f), strings.NewReader(stdin)
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("%v: %v\n%s", args, err, out)
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), time.Since(start), peakMemory(cmd.ProcessState)}
}

func (f folder) sh(script string) { f.run("", "sh", "-ec", script) }

func (f folder) cpu(args ...string) func() time.Duration {
	return func() time.Duration { return f.run("", args...).cpu }
}

// compare takes turns between the two, so that both meet the same load, and prints the ratio of their medians.
func compare(what string, target float64, rounds int, subject, reference func() time.Duration) {
	var subjects, references []time.Duration
	for range rounds {
		subjects, references = append(subjects, subject()), append(references, reference())
	}
	slices.Sort(subjects)
	slices.Sort(references)
	a, b := subjects[rounds/2], references[rounds/2]
	verdict := "met"
	if float64(a) > target*float64(b) {
		verdict = "MISSED"
	}
	fmt.Printf("%-72s %5.2f  (%v / %v; target %v: %s)\n", what, float64(a)/float64(b), a.Round(100*time.Microsecond), b.Round(100*time.Microsecond), target, verdict)
}
