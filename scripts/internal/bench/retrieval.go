package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/search"
)

// retrieval asks every question of each set in RETRIEVAL_SETS, a folder of folders that each hold docs/ and
// queries.tsv. It calls the index as zl docs query does, without starting a process for each question.
func retrieval(f folder) {
	sets, _ := filepath.Glob(filepath.Join(os.Getenv("RETRIEVAL_SETS"), "*", "queries.tsv"))
	if len(sets) == 0 {
		fmt.Println("retrieval: skipped, as RETRIEVAL_SETS holds no question set")
	}
	for _, set := range sets {
		ctx, root := context.Background(), filepath.Dir(set)
		dir, err := os.MkdirTemp(string(f), "")
		check(err)
		index, err := search.Open(ctx, dir)
		check(err)
		names, _ := filepath.Glob(root + "/docs/*")
		for i := range names {
			names[i] = "docs/" + filepath.Base(names[i])
		}
		_, err = index.Sync(ctx, search.Sync{Root: root, Paths: names, Reader: &extract.Reader{}, Progress: func(int, int) {}})
		check(err)
		table, err := os.ReadFile(set)
		check(err)
		answers := map[string][]string{}
		for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
			fields := strings.Split(row, "\t")
			answers[fields[0]] = append(answers[fields[0]], fields[1]+":"+fields[2])
		}
		var first, topFive float64
		for question, right := range answers {
			matches, err := index.Query(ctx, question, 5)
			check(err)
			rank := slices.IndexFunc(matches, func(m search.Match) bool { return slices.Contains(right, fmt.Sprintf("%s:%d", m.Path, m.Number)) })
			if rank == 0 {
				first++
			}
			if rank >= 0 {
				topFive++
			}
		}
		index.Close()
		fmt.Printf("%-12s hit@1 %.3f  hit@5 %.3f  (%d questions)\n", filepath.Base(root), first/float64(len(answers)), topFive/float64(len(answers)), len(answers))
	}
}
