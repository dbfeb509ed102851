package extract

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

// readDOCX reads the body, and after it the notes, comments, headers and footers.
func readDOCX(data []byte) ([]prose.Line, error) {
	archive, err := openPackage(data)
	if err != nil {
		return nil, err
	}
	lines, err := readWordParts(archive)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return lines, nil
}

func readWordParts(archive *zip.Reader) ([]prose.Line, error) {
	ofPackage, err := readRelatedParts(archive, "")
	if err != nil {
		return nil, err
	}
	body := ofPackage.only("officeDocument", "word/document.xml")
	related, err := readRelatedParts(archive, body)
	if err != nil {
		return nil, err
	}
	partOf := func(kind string) string { return related.only(kind, path.Join(path.Dir(body), kind+".xml")) }
	var styles wordStyles
	if err := decodeOptionalPart(archive, partOf("styles"), &styles); err != nil {
		return nil, err
	}

	var lines []prose.Line
	parts := []string{body, partOf("footnotes"), partOf("endnotes"), partOf("comments")}
	for _, name := range slices.Concat(parts, related["header"], related["footer"]) {
		found, err := readWordPart(archive, name, styles)
		if err != nil && (name == body || !errors.Is(err, fs.ErrNotExist)) {
			return nil, err
		}
		lines = append(lines, found...)
	}
	return lines, nil
}

func readWordPart(archive *zip.Reader, name string, styles wordStyles) ([]prose.Line, error) {
	part, err := openPart(archive, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = part.Close() }()
	return readWordXML(part, styles)
}

// readWordXML makes a line of each paragraph, and of each row of a table.
func readWordXML(source io.Reader, styles wordStyles) ([]prose.Line, error) {
	parser := wordParser{decoder: xml.NewDecoder(source), styles: styles}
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
	styles  wordStyles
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
		w.isHeading = len(element.Attr) > 0 && w.styles.isHeading(element.Attr[0].Value)
	case "outlineLvl":
		w.isHeading = len(element.Attr) > 0 && element.Attr[0].Value != bodyLevel
	case "rt", "Fallback", "moveFrom", "pPrChange": // readings above kanji, a text box's second copy, and what was revised away
		return w.decoder.Skip()
	}
	return nil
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
