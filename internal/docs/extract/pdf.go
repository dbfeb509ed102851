package extract

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/zl/zl/internal/text"
)

// pdfEngine is PDFium, compiled from WebAssembly on first use.
type pdfEngine struct {
	pool     pdfium.Pool
	instance pdfium.Pdfium
}

func (r *Reader) startPDF() (err error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if cache, err := wazero.NewCompilationCacheWithDir(r.Cache); r.Cache != "" && err == nil {
		config = config.WithCompilationCache(cache)
	}
	// The engine gets no file system: a document is handed to it as bytes.
	r.pdf.pool, err = webassembly.Init(webassembly.Config{MinIdle: 1, MaxIdle: 1, MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard})
	if err == nil {
		r.pdf.instance, err = r.pdf.pool.GetInstance(time.Minute)
	}
	return err
}

// Close stops the PDF engine.
func (r *Reader) Close() {
	if r.pdf.pool != nil {
		_ = r.pdf.pool.Close()
		r.pdf = pdfEngine{}
	}
}

func (r *Reader) readPDF(data []byte) ([]Line, error) {
	if r.pdf.instance == nil {
		if err := r.startPDF(); err != nil {
			return nil, fmt.Errorf("the PDF engine did not start: %w", err)
		}
	}
	engine := r.pdf.instance
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil && strings.Contains(err.Error(), "password") {
		return nil, errors.New("it is encrypted")
	} else if err != nil {
		return nil, errors.New("it is damaged, or is not what its name says")
	}
	defer func() { _, _ = engine.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: opened.Document}) }()
	pages, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	var lines []Line
	for i := range pages.PageCount {
		page, err := engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return nil, fmt.Errorf("page %d is damaged: %w", i+1, err)
		}
		for _, line := range readText(strings.ReplaceAll(page.Text, "\r\n", "\n")) {
			line.Page, line.Text = i+1, text.Line(line.Text)
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("it has no text; if it is scanned, it needs OCR first")
	}
	return lines, nil
}
