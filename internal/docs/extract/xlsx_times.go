package extract

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// timeKind is what a cell's format makes of its count of days.
type timeKind int

const (
	notTime timeKind = iota
	date
	dateAndTime
	timeOfDay
	duration
)

// timeCells writes a workbook's dates and times in one form, whatever the locale that it was saved in.
type timeCells struct {
	book     *excelize.File
	from1904 bool
	byStyle  map[int]timeKind
}

func newTimeCells(book *excelize.File) (*timeCells, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	return &timeCells{book: book, from1904: properties.Date1904 != nil && *properties.Date1904, byStyle: map[int]timeKind{}}, nil
}

// iso returns a cell's date, time or duration, if its format shows one.
func (t *timeCells) iso(sheet string, column, row int, days float64) (written string, isTime bool) {
	kind := t.kindAt(sheet, column, row)
	if kind == duration {
		return clockReading(days), true
	}
	moment, err := excelize.ExcelDateToTime(days, t.from1904)
	if kind == notTime || err != nil {
		return "", false
	}
	moment = moment.Round(time.Second)
	switch {
	case kind == timeOfDay || days > 0 && days < 1:
		return moment.Format(time.TimeOnly), true
	case kind == dateAndTime:
		return moment.Format(time.DateTime), true
	}
	return moment.Format(time.DateOnly), true
}

func clockReading(days float64) string {
	sign := ""
	if days < 0 {
		sign = "-"
	}
	seconds := int64(math.Round(math.Abs(days) * 24 * 60 * 60))
	return fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}

// kindAt is notTime for a cell whose style cannot be read, which then stays as it is shown.
func (t *timeCells) kindAt(sheet string, column, row int) timeKind {
	cell, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return notTime
	}
	id, err := t.book.GetCellStyle(sheet, cell)
	if err != nil {
		return notTime
	}
	kind, isKnown := t.byStyle[id]
	if !isKnown {
		if style, err := t.book.GetStyle(id); err == nil {
			kind = kindOfStyle(style)
		}
		t.byStyle[id] = kind
	}
	return kind
}

// kindOfStyle knows the built-in formats by their numbers in ECMA-376. Those from 27 on differ by locale.
func kindOfStyle(style *excelize.Style) timeKind {
	switch id := style.NumFmt; {
	case style.CustomNumFmt != nil:
		return kindOfFormat(*style.CustomNumFmt)
	case id == 22:
		return dateAndTime
	case id == 46:
		return duration
	case id >= 18 && id <= 21, id == 32, id == 33, id == 45, id == 47:
		return timeOfDay
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return date
	}
	return notTime
}

func kindOfFormat(format string) timeKind {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(format)
	if len(sections) == 0 {
		return notTime
	}
	letters := ""
	for _, token := range sections[0].Items {
		switch token.TType {
		case nfp.TokenTypeElapsedDateTimes:
			return duration
		case nfp.TokenTypeDateTimes:
			letters += strings.ToLower(token.TValue[:1])
		}
	}
	hasTime := strings.ContainsAny(letters, "hs")
	switch {
	case hasTime && strings.ContainsAny(letters, "yde"):
		return dateAndTime
	case hasTime:
		return timeOfDay
	case letters != "":
		return date
	}
	return notTime
}
