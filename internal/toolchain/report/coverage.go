package report

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/transform"

	"github.com/zl/zl/internal/text"
)

// LineVisitor is told of each executable line. The file is named as the report names it.
type LineVisitor func(file string, line int, ran bool)

// ReadCoverage reads an LCOV, Cobertura or JaCoCo report.
func ReadCoverage(saved io.Reader, visit LineVisitor) error {
	decoded := bufio.NewReader(transform.NewReader(io.LimitReader(saved, MaxBytes), text.Decoder()))
	const enough = 512
	start, _ := decoded.Peek(enough) // a shorter file is read whole
	read := readLCOV
	if strings.HasPrefix(strings.TrimSpace(string(start)), "<") {
		read = readCoverageXML
	}
	lines := 0
	err := read(decoded, func(file string, line int, ran bool) {
		lines++
		visit(strings.ReplaceAll(file, `\`, "/"), line, ran)
	})
	if err == nil && lines == 0 {
		return errors.New("it lists no line in the LCOV, Cobertura or JaCoCo format")
	}
	return err
}

func readLCOV(report io.Reader, visit LineVisitor) error {
	file := ""
	records := bufio.NewScanner(report)
	records.Buffer(nil, MaxBytes)
	for number := 1; records.Scan(); number++ {
		kind, value, _ := strings.Cut(strings.TrimSpace(records.Text()), ":")
		switch strings.ToUpper(kind) {
		case "SF":
			file = strings.TrimSpace(value)
		case "DA":
			var line int
			var count float64 // some tools write a large count with an exponent
			if _, err := fmt.Sscanf(value, "%d,%g", &line, &count); err != nil || file == "" {
				return fmt.Errorf("line %d is no count for a line of a file", number)
			}
			visit(file, line, count != 0)
		}
	}
	return records.Err()
}

func readCoverageXML(report io.Reader, visit LineVisitor) error {
	decoder := xml.NewDecoder(report)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var folder, file string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		element, starts := token.(xml.StartElement)
		if !starts {
			continue
		}
		switch element.Name.Local {
		case "package":
			folder = coverageAttribute(element, "name")
		case "sourcefile": // JaCoCo's
			file = path.Join(folder, coverageAttribute(element, "name"))
		case "class": // Cobertura's
			file = coverageAttribute(element, "filename")
		case "line":
			line, err := strconv.Atoi(coverageAttribute(element, "number", "nr"))
			if err != nil || file == "" {
				return errors.New("a line has no number or no file")
			}
			visit(file, line, strings.Trim(coverageAttribute(element, "hits", "ci"), "0.") != "")
		}
	}
}

func coverageAttribute(element xml.StartElement, names ...string) string {
	for _, attribute := range element.Attr {
		for _, name := range names {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
	}
	return ""
}
