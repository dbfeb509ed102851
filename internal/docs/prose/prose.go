// Package prose holds the numbered lines and the sentences of a document, whatever kind of file they came from.
// It reads no file, so code that only compares text need not link the document readers.
package prose

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Line is a line of a text file, a paragraph or table row of a DOCX, a row of a
// sheet, or a line of a PDF. Its Number is what a citation gives.
type Line struct {
	Number int    `json:"line"`
	Page   int    `json:"page,omitempty"`
	Sheet  string `json:"sheet,omitempty"`
	Row    int    `json:"row,omitempty"`
	Text   string `json:"text"`
	// Starts says that the line does not go on from the one before.
	Starts  bool `json:"-"`
	Heading bool `json:"-"`
	// Sample says that the line is within a code fence.
	Sample bool `json:"-"`
}

// Place names the page, or the sheet and row, or is empty.
func (l Line) Place() string {
	switch {
	case l.Page > 0:
		return fmt.Sprintf("page %d", l.Page)
	case l.Sheet != "" && l.Row == 0:
		return "sheet " + l.Sheet
	case l.Sheet != "":
		return fmt.Sprintf("sheet %s, row %d", l.Sheet, l.Row)
	}
	return ""
}

// Join puts wrapped lines back together. Chinese and Japanese take no space at a break.
func Join(lines []Line) string {
	var joined strings.Builder
	for i, line := range lines {
		if i > 0 && needsSpace(lines[i-1].Text, line.Text) {
			joined.WriteByte(' ')
		}
		joined.WriteString(line.Text)
	}
	return joined.String()
}

func needsSpace(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return !Unspaced(last) || !Unspaced(first)
}

// Unspaced reports whether r belongs to a script in which spaces do not set words apart.
func Unspaced(r rune) bool {
	if r < utf8.RuneSelf { // the index asks this of every character
		return false
	}
	kana := r >= 0x3040 && r <= 0x30FF && r != '・'
	han := r >= 0x3400 && r <= 0x9FFF || r >= 0x20000 && r <= 0x3FFFF || r == '々'
	hangul := r >= 0xAC00 && r <= 0xD7A3
	return kana || han || hangul
}

// Sentence is a sentence with the numbers of the first and the last line that it spans.
type Sentence struct {
	Text  string
	First int
	Last  int
}

// Sentences cuts lines up in a way that does not depend on how they are wrapped.
func Sentences(lines []Line) []Sentence {
	var sentences []Sentence
	var pieces []Line // of the sentence that has not ended yet
	endSentence := func() {
		if len(pieces) == 0 {
			return
		}
		sentences = append(sentences, Sentence{Text: Join(pieces), First: pieces[0].Number, Last: pieces[len(pieces)-1].Number})
		pieces = pieces[:0]
	}
	for _, line := range lines {
		if line.Starts {
			endSentence()
		}
		for rest := line.Text; rest != ""; {
			end, found := sentenceEnd(rest)
			pieces = append(pieces, Line{Number: line.Number, Text: rest[:end]})
			rest = strings.TrimSpace(rest[end:])
			if found {
				endSentence()
			}
		}
	}
	endSentence()
	return sentences
}

// sentenceEnd returns the offset just past the first sentence of s, or the length of s if no sentence ends in it.
func sentenceEnd(s string) (end int, found bool) {
	for i, r := range s {
		switch r {
		case '。', '！', '？':
			return i + utf8.RuneLen(r), true
		case '.', '!', '?':
			if i+1 == len(s) {
				return i + 1, true
			}
			isListNumber := r == '.' && i < 4 && strings.Trim(s[:i], "0123456789") == ""
			if s[i+1] == ' ' && !isListNumber {
				return i + 1, true
			}
		}
	}
	return len(s), false
}
