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
	if os.Getenv("ZL_BIN") != "" {
		fmt.Println("retrieval: skipped, as it calls this checkout's index and cannot measure ZL_BIN")
		return
	}
	tables, err := filepath.Glob(filepath.Join(os.Getenv("RETRIEVAL_SETS"), "*", "queries.tsv"))
	check(err)
	if len(tables) == 0 {
		fmt.Println("retrieval: skipped, as RETRIEVAL_SETS holds no question set")
	}
	for _, table := range tables {
		set := filepath.Dir(table)
		printHitRates(context.Background(), f.mkdir(filepath.Base(set)), set)
	}
}

// printHitRates prints how often a right line is the first match, and how often it is among the first five.
func printHitRates(ctx context.Context, scratch folder, set string) {
	index, err := search.Open(ctx, string(scratch))
	check(err)
	defer index.Close()
	_, err = index.Sync(ctx, search.Sync{
		Root:     set,
		Paths:    documentsOf(set),
		Reader:   &extract.Reader{},
		Progress: func(int, int) {},
	})
	check(err)

	answers := answersOf(set)
	var first, topFive float64
	for question, rightLines := range answers {
		matches, err := index.Query(ctx, question, 5)
		check(err)
		rank := slices.IndexFunc(matches, func(m search.Match) bool {
			return slices.Contains(rightLines, fmt.Sprintf("%s:%d", m.Path, m.Number))
		})
		if rank == 0 {
			first++
		}
		if rank >= 0 {
			topFive++
		}
	}
	questions := float64(len(answers))
	fmt.Printf("%-12s hit@1 %.3f  hit@5 %.3f  (%d questions)\n", filepath.Base(set), first/questions, topFive/questions, len(answers))
}

func documentsOf(set string) []string {
	entries, err := os.ReadDir(filepath.Join(set, "docs"))
	check(err)
	var paths []string
	for _, entry := range entries {
		paths = append(paths, "docs/"+entry.Name())
	}
	return paths
}

// answersOf reads queries.tsv, whose columns are a question, a path and a line. It maps each question to its PATH:LINE answers.
func answersOf(set string) map[string][]string {
	table, err := os.ReadFile(filepath.Join(set, "queries.tsv"))
	check(err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	answers := map[string][]string{}
	for _, row := range rows[1:] {
		cells := strings.Split(row, "\t")
		question := cells[0]
		answers[question] = append(answers[question], cells[1]+":"+cells[2])
	}
	return answers
}
