// Package extract reads Markdown, text, CSV, DOCX, XLSX and PDF files as
// numbered lines that can be searched and cited.
package extract

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

const (
	maxBytes    = 100 << 20
	maxUnzipped = 500 << 20
)

// Line is what a document is read into.
type Line = prose.Line

// Supported reports whether name is a kind of file that can be read. Office's lock files are not.
func Supported(name string) bool {
	return !strings.HasPrefix(path.Base(name), "~$") &&
		slices.Contains([]string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ".csv", ".docx", ".xlsx", ".pdf"}, strings.ToLower(path.Ext(name)))
}

// Reader reads documents. Close it if it may have read a PDF.
type Reader struct {
	// Encoding is that of text files which are neither UTF-8 nor marked as UTF-16.
	Encoding string
	// Cache is a folder for the compiled PDF engine.
	Cache string

	pdf pdfEngine
}

// Load returns a file's bytes, unless it is past the limit.
func Load(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && (info.Size() > maxBytes || !info.Mode().IsRegular()) {
		return nil, errors.New("it is larger than the limit of 100 MiB, or is no plain file")
	}
	return os.ReadFile(name)
}

// Read returns the lines that have text. name tells the kind of file.
func (r *Reader) Read(name string, data []byte) (lines []Line, err error) {
	defer func() {
		if cause := recover(); cause != nil { // one damaged file must not stop the rest
			lines, err = nil, fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".docx":
		lines, err = readDOCX(data)
	case ".xlsx":
		lines, err = readXLSX(data)
	case ".pdf":
		lines, err = r.readPDF(data)
	default:
		content, err := r.decode(data)
		if extension == ".csv" {
			return readCSV(content), err
		}
		return readText(content), err
	}
	for i := range lines {
		lines[i].Number = i + 1
	}
	return lines, err
}

func (r *Reader) decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF}) || utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return text.Decode(data), nil
	}
	if encoding, err := htmlindex.Get(r.Encoding); err == nil {
		if decoded, err := encoding.NewDecoder().Bytes(data); err == nil && !bytes.ContainsRune(decoded, utf8.RuneError) {
			return text.Decode(decoded), nil
		}
	}
	return "", fmt.Errorf("it has bytes that are not valid %s; save it as UTF-8, or name its encoding in spec_context.encoding", cmp.Or(r.Encoding, "UTF-8"))
}

// opener matches what begins a block of its own: a heading, a list item, a table row, or an id such as REQ-1.
var opener = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#{1,6}\s|[-+*・]\s|\d+[.)]\s|\||\**[A-Z]+-\d+\**\s*[:：])`)
})

func readText(content string) []Line {
	var lines []Line
	starts := true
	for i, raw := range strings.Split(strings.ReplaceAll(content, "\r", "\n"), "\n") {
		trimmed := strings.TrimSpace(raw)
		if strings.Trim(trimmed, "-=|:` ") == "" {
			starts = true
			continue
		}
		mark := opener().FindString(trimmed)
		heading := strings.HasPrefix(mark, "#")
		lines, starts = append(lines, Line{Number: i + 1, Text: trimmed, Starts: starts || mark != "", Heading: heading}), heading
	}
	return lines
}

// readCSV keeps every row, since any may be the header or a title. The separator is whichever cuts out the most cells.
func readCSV(content string) []Line {
	var best []Line
	mostCuts := -1
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(strings.NewReader(content))
		reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
		var lines []Line
		widths := map[int]int{}
		for record, err := reader.Read(); !errors.Is(err, io.EOF); record, err = reader.Read() {
			if number := 0; err == nil && row(record) != "" && !strings.HasPrefix(record[0], "sep=") {
				number, _ = reader.FieldPos(0)
				lines = append(lines, Line{Number: number, Text: row(record), Starts: true})
				widths[len(record)]++
			}
		}
		for width, rows := range widths {
			if cuts := min(width-1, 1)*rows*1000 + width; cuts > mostCuts {
				best, mostCuts = lines, cuts
			}
		}
	}
	return best
}

func row(cells []string) string {
	var filled []string
	for _, cell := range cells {
		if cell = text.Line(cell); cell != "" {
			filled = append(filled, cell)
		}
	}
	return strings.Join(filled, " | ")
}
