// Command bench measures the zl on PATH against references, for scripts/bench.sh.
//
// Usage: bench SCRATCH-FOLDER [BENCHMARK...]
package main

import (
	"log"
	"os"
	"slices"
)

// benchmark prints its figures, and works in a folder of its own.
type benchmark struct {
	name string
	run  func(folder)
}

func benchmarks() []benchmark {
	return []benchmark{
		{name: "verdict", run: verdict},
		{name: "replays", run: replays},
		{name: "coverage", run: coverage},
		{name: "mutation", run: mutation},
		{name: "large-tree", run: largeTree},
		{name: "node-modules", run: nodeModules},
		{name: "jobs", run: jobs},
		{name: "checkpoints", run: checkpoints},
		{name: "hooks", run: hooks},
		{name: "documents", run: documents},
		{name: "codemap", run: codeMap},
		{name: "history", run: history},
		{name: "retrieval", run: retrieval},
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: bench SCRATCH-FOLDER [BENCHMARK...]")
	}
	scratch := os.Args[1]
	chosen := choose(os.Args[2:])
	isolate(scratch)
	for _, b := range chosen {
		b.run(folder(scratch).mkdir(b.name))
	}
}

// choose returns the named benchmarks, or all of them if there is no name.
func choose(names []string) []benchmark {
	all := benchmarks()
	if len(names) == 0 {
		return all
	}
	var known []string
	for _, b := range all {
		known = append(known, b.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			log.Fatalf("unknown benchmark %q; use one of %v", name, known)
		}
	}
	return slices.DeleteFunc(all, func(b benchmark) bool { return !slices.Contains(names, b.name) })
}

// isolate keeps the user's git settings out of the figures, and zl's temporary files in the scratch folder.
func isolate(scratch string) {
	variables := map[string]string{
		"GIT_CONFIG_GLOBAL":   os.DevNull,
		"GIT_AUTHOR_NAME":     "bench",
		"GIT_AUTHOR_EMAIL":    "bench@example.invalid",
		"GIT_COMMITTER_NAME":  "bench",
		"GIT_COMMITTER_EMAIL": "bench@example.invalid",
		"TMPDIR":              scratch,
	}
	for name, value := range variables {
		check(os.Setenv(name, value))
	}
}

// check ends the program on an error, since no figure can be trusted after one.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
