package extract

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

// decode reads UTF-8 and marked UTF-16 as they are, and anything else in the named encoding.
func decode(data []byte, encodingName string) (string, error) {
	isUTF16 := bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
	isUTF8 := utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
	if isUTF16 || isUTF8 {
		return text.Decode(data), nil
	}
	decoded, valid := decodeAs(data, encodingName)
	if !valid {
		const advice = "save it as UTF-8, or name its encoding in spec_context.encoding"
		return "", fmt.Errorf("it has bytes that are not valid %s; %s", cmp.Or(encodingName, "UTF-8"), advice)
	}
	return text.Decode(decoded), nil
}

func decodeAs(data []byte, encodingName string) (decoded []byte, valid bool) {
	encoding, err := htmlindex.Get(encodingName)
	if err != nil {
		return nil, false
	}
	decoded, err = encoding.NewDecoder().Bytes(data)
	return decoded, err == nil && !bytes.ContainsRune(decoded, utf8.RuneError)
}

// blockOpener matches what begins a block of its own: a heading, a list item, a table row, or an id such as REQ-1.
var blockOpener = text.Pattern(`^(#{1,6}\s|[-+*・]\s|\d+[.)]\s|\||\**[A-Z]+-\d+\**\s*[:：])`)

func readText(content string) []prose.Line {
	var lines []prose.Line
	afterBreak := true
	for i, raw := range strings.Split(strings.ReplaceAll(content, "\r", "\n"), "\n") {
		trimmed := strings.TrimSpace(raw)
		isBlankOrRule := strings.Trim(trimmed, "-=|:` ") == ""
		if isBlankOrRule {
			afterBreak = true
			continue
		}
		opener := blockOpener().FindString(trimmed)
		isHeading := strings.HasPrefix(opener, "#")
		lines = append(lines, prose.Line{Number: i + 1, Text: trimmed, Starts: afterBreak || opener != "", Heading: isHeading})
		afterBreak = isHeading
	}
	return lines
}
