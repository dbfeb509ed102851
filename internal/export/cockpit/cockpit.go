// Package cockpit renders the record as one HTML page that makes no request.
package cockpit

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"runtime"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// File is where the page is written.
const File = planning.Dir + "/cockpit/index.html"

// Options says what the page answers for.
type Options struct {
	// Base is the revision that the branch is judged from. It defaults to the default branch.
	Base string
}

// Built is a page that was written.
type Built struct {
	Output string `json:"output"`
	// Eligible says whether the work can be merged.
	Eligible bool `json:"eligible"`
}

// Build writes the page. It runs no check.
func Build(ctx context.Context, p *project.Project, opts Options) (Built, error) {
	content, err := gather(ctx, p, opts.Base)
	if err != nil {
		return Built{}, err
	}
	html, err := render(content)
	if err != nil {
		return Built{}, err
	}
	if err := p.Store.Prepare(); err != nil {
		return Built{}, err
	}
	if err := p.Store.Write(File, html); err != nil {
		return Built{}, err
	}
	answer := content.Answer
	return Built{Output: File, Eligible: answer.Judged != nil && answer.Judged.Verdict.Eligible() && !answer.Unproven}, nil
}

// Open shows the page in the user's browser, which outlives zl.
func Open(p *project.Project) error {
	browser := cmp.Or(os.Getenv("BROWSER"), systemOpener())
	if err := exec.Command(browser, p.Path(File)).Start(); err != nil {
		return fault.Environment("no_browser", "%s cannot be started", browser).Then("open %s yourself", p.Path(File))
	}
	return nil
}

func systemOpener() string {
	switch runtime.GOOS {
	case "darwin":
		return "open"
	case "windows":
		return "explorer"
	}
	return "xdg-open"
}
