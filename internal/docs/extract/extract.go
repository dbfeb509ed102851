// Package extract reads Markdown, text, CSV, DOCX, XLSX and PDF files as numbered lines that can be searched and cited.
// Its errors are worded to follow a file's name.
package extract

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/zl/zl/internal/docs/prose"
)

const maxBytes = 100 << 20

var (
	errTooLarge    = errors.New("it is larger than the limit of 100 MiB, or is no plain file")
	errWrongFormat = errors.New("it is damaged, or is not what its name says")
)

// Supported reports whether name is a kind of file that can be read. Office's lock files are not.
func Supported(name string) bool {
	switch extension(name) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ".csv", ".docx", ".xlsx", ".pdf":
		return !strings.HasPrefix(path.Base(name), "~$")
	}
	return false
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Load returns a file's bytes, unless it is past the limit.
func Load(name string) ([]byte, error) {
	// A file that cannot be examined cannot be read either, and that error says more.
	if info, err := os.Stat(name); err == nil && (info.Size() > maxBytes || !info.Mode().IsRegular()) {
		return nil, errTooLarge
	}
	return os.ReadFile(name)
}

// Reader reads documents. Close it if it may have read a PDF.
type Reader struct {
	// Encoding is that of text files which are neither UTF-8 nor marked as UTF-16.
	Encoding string
	// Cache is a folder for the compiled PDF engine.
	Cache string

	pdf *pdfEngine
}

// Read returns the lines that have text. name tells the kind of file.
func (r *Reader) Read(name string, data []byte) (lines []prose.Line, err error) {
	defer func() {
		if cause := recover(); cause != nil { // one damaged file must not stop the rest
			lines = nil
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	switch extension(name) {
	case ".docx":
		return numbered(readDOCX(data))
	case ".xlsx":
		return numbered(readXLSX(data))
	case ".pdf":
		return numbered(r.readPDF(data))
	}
	content, err := decode(data, r.Encoding)
	if err != nil {
		return nil, err
	}
	switch extension(name) {
	case ".csv":
		return readCSV(content), nil
	case ".md", ".markdown", ".mdx":
		return readMarkdown(content), nil
	}
	return readText(content), nil
}

// numbered counts off the lines of a format that has no line numbers of its own.
func numbered(lines []prose.Line, err error) ([]prose.Line, error) {
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, errors.New("it has no text; if it holds only pictures, they need OCR first")
	}
	for i := range lines {
		lines[i].Number = i + 1
	}
	return lines, nil
}

func (r *Reader) readPDF(data []byte) ([]prose.Line, error) {
	if r.pdf == nil {
		engine, err := startPDFEngine(r.Cache)
		if err != nil {
			return nil, fmt.Errorf("the PDF engine did not start: %w", err)
		}
		r.pdf = engine
	}
	return r.pdf.read(data)
}

// Close stops the PDF engine.
func (r *Reader) Close() {
	if r.pdf != nil {
		r.pdf.stop()
		r.pdf = nil
	}
}
