package extract

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/text"
)

// pdfEngine is PDFium, compiled from WebAssembly.
type pdfEngine struct {
	pool     pdfium.Pool
	instance pdfium.Pdfium
}

// startPDFEngine keeps the compiled engine in cacheDir. Without a usable one it only starts more slowly.
func startPDFEngine(cacheDir string) (*pdfEngine, error) {
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			runtime = runtime.WithCompilationCache(cache)
		}
	}
	pool, err := webassembly.Init(webassembly.Config{
		MinIdle:       1,
		MaxIdle:       1,
		MaxTotal:      1,
		RuntimeConfig: runtime,
		FSConfig:      wazero.NewFSConfig(), // no file system: a document is handed over as bytes
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstance(time.Minute)
	if err != nil {
		_ = pool.Close()
		return nil, err
	}
	return &pdfEngine{pool: pool, instance: instance}, nil
}

func (e *pdfEngine) stop() { _ = e.pool.Close() }

func (e *pdfEngine) read(data []byte) ([]prose.Line, error) {
	opened, err := e.instance.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return nil, errors.New("it is encrypted")
	}
	if err != nil {
		return nil, errWrongFormat
	}
	document := opened.Document
	defer func() { _, _ = e.instance.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: document}) }()
	pages, err := e.instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: document})
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	var lines []prose.Line
	for number := 1; number <= pages.PageCount; number++ {
		pageLines, err := e.readPage(document, number)
		if err != nil {
			return nil, fmt.Errorf("page %d is damaged: %w", number, err)
		}
		lines = append(lines, pageLines...)
	}
	if len(lines) == 0 {
		return nil, errors.New("it has no text; if it is scanned, it needs OCR first")
	}
	return lines, nil
}

func (e *pdfEngine) readPage(document references.FPDF_DOCUMENT, number int) ([]prose.Line, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: number - 1}}
	content, err := e.instance.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return nil, err
	}
	lines := readText(strings.ReplaceAll(content.Text, "\r\n", "\n"))
	for i := range lines {
		lines[i].Page = number
		lines[i].Text = text.Line(lines[i].Text)
	}
	return lines, nil
}
