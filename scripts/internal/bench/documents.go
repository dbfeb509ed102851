package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"
)

// documents searches and traces 1,000 documents in a repository made from the Go source tree, and then indexes 10,000.
func documents(f folder) {
	tree := f.mkdir("tree")
	small := f.mkdir("small")
	big := f.mkdir("big")

	tree.sh(copyGoTree)
	manual, err := os.ReadFile(tree.path("cmd/go/alldocs.go"))
	check(err)
	words := strings.Fields(string(manual))
	makeDocumentProject(tree, words, 1000)
	makeDocumentProject(small, words, 1000)
	makeDocumentProject(big, words, 10000)

	tree.commitAndSettle("start")
	tree.sh("zl docs sync; zl trace build")
	compare(comparison{
		what:      "CPU of docs query / git status, 1,000 documents",
		target:    1.5,
		rounds:    21,
		subject:   tree.cpu("zl", "docs", "query", "how is the module cache verified"),
		reference: tree.gitStatus(),
	})
	compare(comparison{
		what:      "CPU of docs sync with no change / git status",
		target:    1.5,
		rounds:    21,
		subject:   tree.cpu("zl", "docs", "sync"),
		reference: tree.gitStatus(),
	})
	compare(comparison{
		what:      "CPU of trace build / git status",
		target:    20,
		rounds:    5,
		subject:   tree.cpu("zl", "trace", "build"),
		reference: tree.gitStatus(),
	})

	// Only one sync can be the first.
	few := small.run("zl", "docs", "sync")
	many := big.run("zl", "docs", "sync")
	compare(comparison{
		what:      "CPU of the first sync, 10,000 documents / 1,000",
		target:    12,
		rounds:    1,
		subject:   func() time.Duration { return many.cpu },
		reference: func() time.Duration { return few.cpu },
	})
	fmt.Printf("memory of the first sync of 10,000 documents: %d MiB\n", many.peakBytes>>20)
}

// makeDocumentProject writes documents of one requirement each, whose paragraphs are runs of the given words.
// They are the same in every run.
func makeDocumentProject(f folder, words []string, count int) {
	const (
		paragraphs        = 8
		wordsPerParagraph = 50
	)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		text := fmt.Sprintf("# Rule %d\n\nREQ-%d: ", i, i)
		for range paragraphs {
			from := random.IntN(len(words) - wordsPerParagraph)
			paragraph := strings.Join(words[from:from+wordsPerParagraph], " ")
			text += strings.ReplaceAll(paragraph, "// ", "") + "\n\n"
		}
		f.write(fmt.Sprintf("docs/%d/%d.md", i/100, i), text)
	}
	f.sh("git init -q && zl init")
}
