package matrix

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const (
	// File is the last matrix that was saved.
	File     = planning.Dir + "/trace/TRACE_MATRIX.json"
	csvFile  = planning.Dir + "/trace/TRACE_MATRIX.csv"
	htmlFile = planning.Dir + "/trace/TRACE_MATRIX.html"
)

// Save writes the matrix as JSON, CSV and HTML, and returns the names of those files.
func Save(p *project.Project, m Matrix) (written []string, err error) {
	csv, err := m.CSV()
	if err != nil {
		return nil, err
	}
	html, err := m.HTML()
	if err != nil {
		return nil, err
	}
	if err := p.Store.Prepare(); err != nil {
		return nil, err
	}
	if err := p.Store.WriteJSON(File, m); err != nil {
		return nil, err
	}
	if err := p.Store.Write(csvFile, csv); err != nil {
		return nil, err
	}
	if err := p.Store.Write(htmlFile, html); err != nil {
		return nil, err
	}
	return []string{File, csvFile, htmlFile}, nil
}

// lastSaved returns the matrix that was saved last, which is empty if there is none.
// A damaged file is an error, since taking it for an empty one would clear every suspect requirement.
func lastSaved(p *project.Project) (Matrix, error) {
	data, err := p.Store.Read(File)
	if errors.Is(err, fs.ErrNotExist) {
		return Matrix{}, nil
	}
	if err != nil {
		return Matrix{}, fmt.Errorf("reading the last trace matrix: %w", err)
	}
	content := []byte(text.Decode(data))
	if !json.Valid(content) {
		return Matrix{}, fault.Failed("invalid_record", "%s:1: this zl cannot read the file", File).
			Then("restore it, or delete it to take every requirement's text as reviewed")
	}
	var last Matrix
	inThisFormat := json.Unmarshal(content, &last) == nil && last.Version == formatVersion
	if !inThisFormat {
		return Matrix{}, nil // Zhulong's file of the same name records no reviews
	}
	return last, nil
}
