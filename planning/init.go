package planning

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"text/template"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/text"
)

//go:embed templates
var templates embed.FS

// Setup is what zl init was told and what it detected.
type Setup struct {
	Name      string
	Template  string
	Mode      string // new or existing
	Strict    bool
	RAG       string // none, local or external
	Model     string
	Embedding string
	Private   bool
	Force     bool
	Checks    map[string]Check
	// Prefix and Installs go into a CI workflow: the project's folder in its repository, and what fetches its dependencies.
	Prefix   string
	Installs []string
}

// Written says what happened to one file: write, update, or why it was skipped.
type Written struct {
	Action string `json:"action"`
	Path   string `json:"path"`
}

type templateData struct {
	Setup
	// Shared says that another tool also keeps files in .planning.
	Shared bool
}

func notInitialised() error {
	return fault.Failed("not_initialised", "this project has no %s", ManifestFile).Then("zl init")
}

// CheckPlace refuses the home folder, where a project would swallow every one below it.
func (s *Store) CheckPlace() error {
	if home, err := os.UserHomeDir(); err == nil && followLinks(home, 0) == s.root {
		return fault.Failed("home_folder", "zl init was run in the home folder, which is no project").Then("zl init --target PROJECT_FOLDER")
	}
	return nil
}

// Init writes the files that a project starts with. It keeps those that exist,
// unless Force is set; another tool's files it keeps even then.
func (s *Store) Init(setup Setup) ([]Written, error) {
	data := templateData{setup, s.Shared()}
	files := []struct {
		path, template string
		replace        bool
	}{
		{Dir + "/.gitignore", "gitignore", setup.Force && !data.Shared},
		{Dir + "/.gitattributes", "gitattributes", false},
		{ConfigFile, "config.json", setup.Force && !data.Shared},
		{ManifestFile, "manifest.yml", setup.Force},
		{Dir + "/PROJECT.md", "PROJECT.md", setup.Force && !data.Shared},
		{Dir + "/STATE.md", "STATE.md", setup.Force && !data.Shared},
	}
	if _, err := s.Folder(Dir); err != nil {
		return nil, err
	}
	var written []Written
	for _, file := range files {
		switch {
		case s.Exists(file.path) && !file.replace:
			written = append(written, Written{"skip existing", file.path})
		case data.Shared && file.template != "manifest.yml" && !strings.HasPrefix(file.template, "git"):
		default:
			if err := s.Write(file.path, render(file.template, data)); err != nil {
				return written, err
			}
			written = append(written, Written{"write", file.path})
		}
	}
	if setup.Private {
		if err := s.hide(); err != nil {
			return written, err
		}
	}
	agents, err := s.writeAgentsBlock(data)
	return append(written, agents), err
}

// WriteGitHubWorkflow adds a pull-request check to the repository whose root this store is.
func (s *Store) WriteGitHubWorkflow(setup Setup) (Written, error) {
	const name = ".github/workflows/zl.yml"
	if s.Exists(name) && !setup.Force {
		return Written{"skip existing", name}, nil
	}
	return Written{"write", name}, s.Write(name, render("github.yml", templateData{Setup: setup}))
}

// Prepare makes sure that git knows which files under .planning to ignore and how to merge the rest.
func (s *Store) Prepare() error {
	for _, name := range []string{"gitignore", "gitattributes"} {
		if file := Dir + "/." + name; !s.Exists(file) {
			if err := s.Write(file, render(name, templateData{Shared: s.Shared()})); err != nil {
				return err
			}
		}
	}
	return nil
}

// Shared reports whether GSD also uses .planning. It is known by a config.json that is not zl's, or by its state file.
func (s *Store) Shared() bool {
	if data, err := datafile.Read(s.Path(ConfigFile)); err == nil {
		return !strings.Contains(strings.ToLower(text.Decode(data)), `"document_policy"`)
	}
	state, _ := s.Read(Dir + "/STATE.md")
	return s.Exists(Dir+"/ROADMAP.md") || bytes.Contains(state, []byte("gsd_state_version"))
}

// hide makes a project private that was set up before without --private.
func (s *Store) hide() error {
	const name = Dir + "/.gitignore"
	old, err := s.Read(name)
	rules := render("gitignore", templateData{Setup: Setup{Private: true}, Shared: s.Shared()})
	if err != nil || strings.Contains(text.Decode(old), string(rules)) {
		return err
	}
	return s.Write(name, bytes.Join([][]byte{old, rules}, []byte("\n")))
}

func (s *Store) writeAgentsBlock(data templateData) (Written, error) {
	const name = "AGENTS.md"
	old, err := s.Read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Written{}, err
	}
	updated := managed.Markdown.Put(old, string(render(name, data)))
	switch {
	case bytes.Equal(old, updated):
		return Written{"skip existing", name}, nil
	case bytes.IndexByte(old, 0) >= 0:
		return Written{"skip (not UTF-8)", name}, nil
	case old == nil:
		return Written{"write", name}, s.Write(name, updated)
	}
	if err := s.Write(name, updated); !fault.Is(err, "outside_project") {
		return Written{"update", name}, err
	}
	return Written{"skip (a link that leaves the project)", name}, nil
}

func render(name string, data templateData) []byte {
	functions := template.FuncMap{
		"markdown": text.Markdown,
		"json": func(s string) (string, error) {
			out, err := json.Marshal(s)
			return string(out), err
		},
		"yaml": func(s string) (string, error) {
			out, err := yaml.Marshal(text.Line(s))
			return strings.TrimSpace(string(out)), err
		},
	}
	data.Model, data.Embedding = cmp.Or(data.Model, "qwen2.5:7b"), cmp.Or(data.Embedding, "bge-m3")
	var out bytes.Buffer
	parsed := template.Must(template.New(name).Funcs(functions).ParseFS(templates, "templates/"+name+".tmpl"))
	if err := parsed.ExecuteTemplate(&out, name+".tmpl", data); err != nil {
		panic(err) // the templates are part of the program
	}
	return out.Bytes()
}
