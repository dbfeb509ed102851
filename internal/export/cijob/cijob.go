// Package cijob writes the job that runs zl's pull-request check, for each CI system that zl knows.
package cijob

import (
	"bytes"
	"embed"
	"strings"
	"text/template"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// The systems.
const (
	GitHub = "github"
	GitLab = "gitlab"
)

// GitHubFile is the workflow's place in a repository.
const GitHubFile = ".github/workflows/zl.yml"

//go:embed *.tmpl
var templates embed.FS

// Job says what a job needs before it can run a project's checks.
type Job struct {
	Platforms []Platform
	// Installs holds commands, which start at the repository's root.
	Installs []string
	// Prefix is the project's folder in its repository.
	Prefix        string
	DefaultBranch string
}

// Platform is what a job must set up for a language.
type Platform struct {
	// Action sets it up on GitHub, with the input With. It is empty where the hosted runners have it.
	Action, With string
	// Image is a container that has it.
	Image string
}

// Render writes the job in a system's YAML.
func (job Job) Render(system string) ([]byte, error) {
	functions := template.FuncMap{
		"shell": shell.Quote,
		"yaml": func(s string) (string, error) {
			out, err := yaml.Marshal(text.Line(s))
			return strings.TrimSpace(string(out)), err
		},
	}
	name := system + ".yml.tmpl"
	parsed, err := template.New(name).Funcs(functions).ParseFS(templates, name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = parsed.Execute(&out, job)
	return out.Bytes(), err
}
