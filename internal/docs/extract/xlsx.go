package extract

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

var (
	emptyCellStyle = text.Pattern(`(<(?:\w+:)?c\b[^<>]*?) s=""`)
	// printCode matches what places and formats the parts of a header or footer, such as &L or &"Arial,Bold".
	printCode = text.Pattern(`&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z])`)
)

// readXLSX gives each cell as it is shown, with dates and times in ISO form.
// Comments, headers and footers follow all the rows, so that a new one moves no row's number.
func readXLSX(data []byte) ([]prose.Line, error) {
	if _, err := openPackage(data); err != nil {
		return nil, err
	}
	options := excelize.Options{UnzipXMLSizeLimit: maxUnzipped, CultureInfo: excelize.CultureNameJaJP}
	book, err := excelize.OpenReader(bytes.NewReader(data), options)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	defer func() { _ = book.Close() }()
	dropEmptyCellStyles(book)
	times, err := newTimeCells(book)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}

	var lines, notes []prose.Line
	for _, sheet := range book.GetSheetList() {
		rows, err := readRows(book, sheet, times)
		if err != nil {
			return nil, fmt.Errorf("sheet %s is damaged: %w", sheet, err)
		}
		lines = append(lines, rows...)
		notes = append(notes, readSheetNotes(book, sheet)...)
	}
	return append(lines, notes...), nil
}

// dropEmptyCellStyles removes the s="" that some exporters write, for which excelize would drop the cell.
func dropEmptyCellStyles(book *excelize.File) {
	book.Pkg.Range(func(name, content any) bool {
		if part, isBytes := content.([]byte); isBytes && bytes.Contains(part, []byte(` s=""`)) {
			book.Pkg.Store(name, emptyCellStyle().ReplaceAll(part, []byte("$1")))
		}
		return true
	})
}

func readRows(book *excelize.File, sheet string, times *timeCells) ([]prose.Line, error) {
	shown, err := book.GetRows(sheet)
	if err != nil {
		return nil, err
	}
	stored, err := book.GetRows(sheet, excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	var lines []prose.Line
	for row, cells := range shown[:min(len(shown), len(stored))] {
		for column, value := range stored[row][:min(len(stored[row]), len(cells))] {
			days, err := strconv.ParseFloat(value, 64)
			if err != nil {
				continue
			}
			if iso, isTime := times.iso(sheet, column+1, row+1, days); isTime {
				cells[column] = iso
			}
		}
		if joined := joinCells(cells); joined != "" {
			lines = append(lines, prose.Line{Sheet: sheet, Row: row + 1, Text: joined, Starts: true})
		}
	}
	return lines, nil
}

// readSheetNotes reads a sheet's comments, headers and footers. A chart sheet has none that excelize can read.
func readSheetNotes(book *excelize.File, sheet string) []prose.Line {
	var lines []prose.Line
	add := func(row int, note string) {
		if note = text.Line(note); note != "" {
			lines = append(lines, prose.Line{Sheet: sheet, Row: row, Text: note, Starts: true})
		}
	}
	comments, _ := book.GetComments(sheet)
	for _, comment := range comments {
		parts := []string{comment.Text}
		for _, run := range comment.Paragraph {
			parts = append(parts, run.Text)
		}
		_, row, _ := excelize.CellNameToCoordinates(comment.Cell)
		add(max(row, 0), strings.Join(parts, ""))
	}
	if page, _ := book.GetHeaderFooter(sheet); page != nil {
		for _, note := range []string{page.FirstHeader, page.OddHeader, page.EvenHeader, page.FirstFooter, page.OddFooter, page.EvenFooter} {
			add(0, printCode().ReplaceAllString(note, " "))
		}
	}
	return lines
}
