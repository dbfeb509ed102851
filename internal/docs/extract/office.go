package extract

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// openPackage opens an Office file, unless it would unpack past the limit. The
// zip reader holds each entry to the size that it declares.
func openPackage(data []byte) (*zip.Reader, error) {
	if bytes.HasPrefix(data, []byte{0xD0, 0xCF, 0x11, 0xE0}) {
		return nil, errors.New("it is encrypted, or in the old Office format")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is damaged, or is not what its name says")
	}
	var size uint64
	for _, entry := range archive.File {
		if size += min(entry.UncompressedSize64, maxUnzipped+1); size > maxUnzipped {
			return nil, errors.New("it unpacks to more than the limit of 500 MiB")
		}
	}
	return archive, nil
}

func readDOCX(data []byte) ([]Line, error) {
	archive, err := openPackage(data)
	if err != nil {
		return nil, err
	}
	var lines []Line
	for i, part := range []string{"word/document.xml", "word/footnotes.xml", "word/endnotes.xml"} {
		file, err := archive.Open(part)
		if err == nil {
			lines, err = readWordXML(lines, file)
		} else if i > 0 {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	}
	return lines, nil
}

// readWordXML makes a line of each paragraph, and of each row of a table.
func readWordXML(lines []Line, source io.Reader) ([]Line, error) {
	decoder := xml.NewDecoder(source)
	var current strings.Builder
	var cells []string
	rows, heading := 0, false
	emit := func(cells ...string) {
		if joined := row(cells); joined != "" {
			lines = append(lines, Line{Text: joined, Starts: true, Heading: heading && len(cells) == 1})
		}
		heading = false
		current.Reset()
	}
	for {
		token, err := decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "t":
				var run string
				err = decoder.DecodeElement(&run, &element)
				current.WriteString(run)
			case "tab", "br", "cr":
				current.WriteByte(' ')
			case "noBreakHyphen":
				current.WriteByte('-')
			case "tr":
				rows++
			case "pStyle":
				heading = len(element.Attr) > 0 && (strings.HasPrefix(element.Attr[0].Value, "Heading") || element.Attr[0].Value == "Title")
			case "rt", "Fallback", "moveFrom": // readings above kanji, a second copy of a text box, and moved-away text
				err = decoder.Skip()
			}
		case xml.EndElement:
			switch name := element.Name.Local; {
			case name == "p" && rows == 0:
				emit(current.String())
			case name == "p":
				current.WriteByte(' ')
			case name == "tc":
				cells = append(cells, current.String())
				current.Reset()
			case name == "tr":
				emit(cells...)
				cells, rows = nil, rows-1
			}
		}
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// readXLSX gives each cell as it is shown, so that a date is a date and not a count of days.
func readXLSX(data []byte) ([]Line, error) {
	if _, err := openPackage(data); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameJaJP})
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	defer func() { _ = book.Close() }()
	var lines []Line
	for _, sheet := range book.GetSheetList() {
		rows, err := book.Rows(sheet)
		if err != nil {
			continue // a chart sheet has no rows
		}
		for number := 1; rows.Next(); number++ {
			cells, err := rows.Columns()
			if err != nil {
				return nil, fmt.Errorf("sheet %s is damaged: %w", sheet, err)
			}
			if joined := row(cells); joined != "" {
				lines = append(lines, Line{Sheet: sheet, Row: number, Text: joined, Starts: true})
			}
		}
		_ = rows.Close()
	}
	return lines, nil
}
