package cockpit

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/workflow"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed parts.html
	partTemplates string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

// document is a page with its style and its script, which the page's security policy names by its hash.
type document struct {
	*page
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

func render(content *page) ([]byte, error) {
	parsed, err := template.New("page").Funcs(templateFunctions()).Parse(pageTemplate + partTemplates)
	if err != nil {
		return nil, fmt.Errorf("parse the cockpit's template: %w", err)
	}
	for _, part := range parsed.Templates() {
		maskEverything(part.Tree.Root)
	}
	hash := sha256.Sum256([]byte(script))
	var out bytes.Buffer
	err = parsed.Execute(&out, document{
		page:       content,
		Style:      template.CSS(style),
		Script:     template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	})
	if err != nil {
		return nil, fmt.Errorf("render the cockpit: %w", err)
	}
	return out.Bytes(), nil
}

func templateFunctions() template.FuncMap {
	return template.FuncMap{
		"cite":     docs.Cite,
		"clip":     func(request string) string { return text.Clip(secret.Mask(request), longestTitle) },
		"contains": strings.Contains,
		"count":    text.Count,
		"describe": workflow.Describe,
		"join":     strings.Join,
		"lines":    diffLines,
		maskName:   masker(),
		"meaning":  meaningOf,
		"only":     nonBlockingIn,
		"purpose":  gates.Purpose,
		"tone":     toneOf,
		"when":     formatTime,
	}
}

func formatTime(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") }

// toneOf is the CSS class of a gate, and the word on its tag.
func toneOf(gate gates.Gate) string {
	switch {
	case !gate.WasJudged():
		return "unjudged"
	case gate.State == gates.Pass:
		return "pass"
	case gate.State == gates.Risk:
		return "risk"
	case gate.State == gates.Stale:
		return "stale"
	}
	return "fail"
}

func nonBlockingIn(tone string, verdict gates.Verdict) gates.Verdict {
	return slices.DeleteFunc(slices.Clone(verdict), func(gate gates.Gate) bool { return toneOf(gate) != tone || gate.Blocking })
}
