package extract

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

func readDOCX(data []byte) ([]prose.Line, error) {
	archive, err := openPackage(data)
	if err != nil {
		return nil, err
	}
	lines, err := readWordPart(archive, "word/document.xml")
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	for _, part := range []string{"word/footnotes.xml", "word/endnotes.xml"} {
		notes, err := readWordPart(archive, part)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
		lines = append(lines, notes...)
	}
	return lines, nil
}

func readWordPart(archive fs.FS, name string) ([]prose.Line, error) {
	part, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = part.Close() }()
	return readWordXML(part)
}

// readWordXML makes a line of each paragraph, and of each row of a table.
func readWordXML(source io.Reader) ([]prose.Line, error) {
	parser := wordParser{decoder: xml.NewDecoder(source)}
	for {
		token, err := parser.decoder.Token()
		if errors.Is(err, io.EOF) {
			return parser.lines, nil
		}
		if err != nil {
			return nil, err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if err := parser.start(element); err != nil {
				return nil, err
			}
		case xml.EndElement:
			parser.end(element)
		}
	}
}

type wordParser struct {
	decoder *xml.Decoder
	lines   []prose.Line

	// text is that of the open paragraph or cell, and cells are the finished cells of the open row.
	text  strings.Builder
	cells []string
	// rowDepth counts the open rows, since a cell may hold a table.
	rowDepth  int
	isHeading bool
}

func (w *wordParser) start(element xml.StartElement) error {
	switch element.Name.Local {
	case "t":
		var run string
		if err := w.decoder.DecodeElement(&run, &element); err != nil {
			return err
		}
		w.text.WriteString(run)
	case "tab", "br", "cr":
		w.text.WriteByte(' ')
	case "noBreakHyphen":
		w.text.WriteByte('-')
	case "tr":
		w.rowDepth++
	case "pStyle":
		w.isHeading = len(element.Attr) > 0 && isHeadingStyle(element.Attr[0].Value)
	case "rt", "Fallback", "moveFrom": // readings above kanji, a second copy of a text box, and moved-away text
		return w.decoder.Skip()
	}
	return nil
}

func isHeadingStyle(style string) bool {
	return strings.HasPrefix(style, "Heading") || style == "Title"
}

func (w *wordParser) end(element xml.EndElement) {
	switch element.Name.Local {
	case "p":
		if w.rowDepth == 0 {
			w.endLine([]string{w.text.String()})
		} else {
			w.text.WriteByte(' ')
		}
	case "tc":
		w.cells = append(w.cells, w.text.String())
		w.text.Reset()
	case "tr":
		w.endLine(w.cells)
		w.cells = nil
		w.rowDepth--
	}
}

func (w *wordParser) endLine(cells []string) {
	if joined := joinCells(cells); joined != "" {
		w.lines = append(w.lines, prose.Line{Text: joined, Starts: true, Heading: w.isHeading && len(cells) == 1})
	}
	w.isHeading = false
	w.text.Reset()
}
