package extract

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

// readCSV keeps every row, since any may be the header or a title. It takes the separator that fits best.
func readCSV(content string) []prose.Line {
	content = strings.ReplaceAll(content, "\r\n", "\n")
	content = strings.ReplaceAll(content, "\r", "\n")
	var best []prose.Line
	bestFit := 0
	for _, separator := range ",;\t|" {
		lines, rowsByWidth := splitCSV(content, separator)
		if fit := separatorFit(rowsByWidth); fit > bestFit {
			best = lines
			bestFit = fit
		}
	}
	return best
}

// splitCSV also counts the rows that have each number of cells.
func splitCSV(content string, separator rune) (lines []prose.Line, rowsByWidth map[int]int) {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.LazyQuotes = true
	reader.FieldsPerRecord = -1
	rowsByWidth = map[int]int{}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return lines, rowsByWidth
		}
		row := joinCells(record)
		if err != nil || row == "" || strings.HasPrefix(record[0], "sep=") { // the last is Excel's hint, and no row
			continue
		}
		number, _ := reader.FieldPos(0)
		lines = append(lines, prose.Line{Number: number, Text: row, Starts: true})
		rowsByWidth[len(record)]++
	}
}

// separatorFit is highest for the separator that cuts the most rows to one width, and then for the greater width.
func separatorFit(rowsByWidth map[int]int) int {
	const rowWeight = 1000
	best := 0
	for width, rows := range rowsByWidth {
		fit := width
		if width > 1 {
			fit += rows * rowWeight
		}
		best = max(best, fit)
	}
	return best
}

// joinCells writes a table's row as one line. An empty cell keeps its column, unless no filled one follows.
func joinCells(cells []string) string {
	var written []string
	filled := 0
	for _, cell := range cells {
		line := text.Line(cell)
		written = append(written, line)
		if line != "" {
			filled = len(written)
		}
	}
	return text.Line(strings.Join(written[:filled], " | "))
}
