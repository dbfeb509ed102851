package extract

import (
	"bytes"
	"fmt"

	"github.com/xuri/excelize/v2"

	"github.com/zl/zl/internal/docs/prose"
)

// readXLSX gives each cell as it is shown, so that a date is a date and not a count of days.
func readXLSX(data []byte) ([]prose.Line, error) {
	if _, err := openPackage(data); err != nil {
		return nil, err
	}
	options := excelize.Options{ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameJaJP}
	book, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	defer func() { _ = book.Close() }()
	var lines []prose.Line
	for _, sheet := range book.GetSheetList() {
		rows, err := book.Rows(sheet)
		if err != nil {
			continue // a chart sheet has no rows
		}
		sheetLines, err := readSheet(sheet, rows)
		if err != nil {
			return nil, fmt.Errorf("sheet %s is damaged: %w", sheet, err)
		}
		lines = append(lines, sheetLines...)
	}
	return lines, nil
}

func readSheet(sheet string, rows *excelize.Rows) ([]prose.Line, error) {
	defer func() { _ = rows.Close() }()
	var lines []prose.Line
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		if joined := joinCells(cells); joined != "" {
			lines = append(lines, prose.Line{Sheet: sheet, Row: number, Text: joined, Starts: true})
		}
	}
	return lines, rows.Error()
}
