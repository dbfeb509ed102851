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
	"github.com/zl/zl/internal/export/cijob"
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
	home, err := os.UserHomeDir()
	if err == nil && followLinks(home, 0) == s.root {
		return fault.Failed("home_folder", "zl init was run in the home folder, which is no project").
			Then("zl init --target PROJECT_FOLDER")
	}
	return nil
}

// Init writes the files that a project starts with. It keeps those that exist,
// unless Force is set; another tool's files it keeps even then.
func (s *Store) Init(setup Setup) ([]Written, error) {
	data := templateData{Setup: setup, Shared: s.Shared()}
	if _, err := s.Folder(Dir); err != nil {
		return nil, err
	}
	var written []Written
	for _, file := range initialFiles(data) {
		if s.Exists(file.path) && !file.replace {
			written = append(written, Written{Action: "skip existing", Path: file.path})
			continue
		}
		if file.leftToOtherTool {
			continue
		}
		if err := s.Write(file.path, render(file.template, data)); err != nil {
			return written, err
		}
		written = append(written, Written{Action: "write", Path: file.path})
	}
	if setup.Private {
		if err := s.makePrivate(); err != nil {
			return written, err
		}
	}
	action, err := s.writeAgentsBlock(data)
	if err != nil {
		return written, err
	}
	return append(written, Written{Action: action, Path: agentsFile}), nil
}

const agentsFile = "AGENTS.md"

type initialFile struct {
	path            string
	template        string
	replace         bool
	leftToOtherTool bool
}

func initialFiles(data templateData) []initialFile {
	replaceOwn := data.Force && !data.Shared
	return []initialFile{
		{path: Dir + "/.gitignore", template: "gitignore", replace: replaceOwn},
		{path: Dir + "/.gitattributes", template: "gitattributes"},
		{path: ConfigFile, template: "config.json", replace: replaceOwn, leftToOtherTool: data.Shared},
		{path: ManifestFile, template: "manifest.yml", replace: data.Force},
		{path: Dir + "/PROJECT.md", template: "PROJECT.md", replace: replaceOwn, leftToOtherTool: data.Shared},
		{path: Dir + "/STATE.md", template: "STATE.md", replace: replaceOwn, leftToOtherTool: data.Shared},
	}
}

// WriteGitHubWorkflow adds a pull-request check to the repository whose root this store is.
func (s *Store) WriteGitHubWorkflow(setup Setup) (Written, error) {
	const name = cijob.GitHubFile
	if s.Exists(name) && !setup.Force {
		return Written{Action: "skip existing", Path: name}, nil
	}
	content, err := cijob.Job{Installs: setup.Installs, Prefix: setup.Prefix, DefaultBranch: "main"}.Render(cijob.GitHub)
	if err != nil {
		return Written{}, err
	}
	if err := s.Write(name, content); err != nil {
		return Written{}, err
	}
	return Written{Action: "write", Path: name}, nil
}

// Prepare makes sure that git knows which files under .planning to ignore and how to merge the rest.
func (s *Store) Prepare() error {
	for _, name := range []string{"gitignore", "gitattributes"} {
		file := Dir + "/." + name
		if s.Exists(file) {
			continue
		}
		if err := s.Write(file, render(name, templateData{Shared: s.Shared()})); err != nil {
			return err
		}
	}
	return nil
}

// Shared reports whether GSD also uses .planning. It is known by a config.json that is not zl's, or by its state file.
func (s *Store) Shared() bool {
	// A file that cannot be read may be the other tool's, and saying so keeps zl from replacing it.
	config, err := datafile.Read(s.Path(ConfigFile))
	if !isAbsent(err) {
		return err != nil || !strings.Contains(strings.ToLower(text.Decode(config)), `"document_policy"`)
	}
	state, err := s.Read(Dir + "/STATE.md")
	if err != nil && !isAbsent(err) {
		return true
	}
	return s.Exists(Dir+"/ROADMAP.md") || bytes.Contains(state, []byte("gsd_state_version"))
}

// makePrivate hides the records of a project that was set up before without --private.
func (s *Store) makePrivate() error {
	const name = Dir + "/.gitignore"
	old, err := s.Read(name)
	if err != nil {
		return err
	}
	rules := render("gitignore", templateData{Setup: Setup{Private: true}, Shared: s.Shared()})
	if strings.Contains(text.Decode(old), string(rules)) {
		return nil
	}
	return s.Write(name, bytes.Join([][]byte{old, rules}, []byte("\n")))
}

func (s *Store) writeAgentsBlock(data templateData) (action string, err error) {
	if managed.FollowTextLink(s.Path(agentsFile)) != s.Path(agentsFile) {
		return "skip (a link that is stored as text)", nil
	}
	old, err := s.Read(agentsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	updated := managed.Markdown.Put(old, string(render(agentsFile, data)))
	if bytes.Equal(old, updated) {
		return "skip existing", nil
	}
	if bytes.IndexByte(old, 0) >= 0 {
		return "skip (not UTF-8)", nil
	}
	err = s.Write(agentsFile, updated)
	switch {
	case old == nil:
		return "write", err
	case fault.Is(err, "outside_project"):
		return "skip (a link that leaves the project)", nil
	}
	return "update", err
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
	data.Model = cmp.Or(data.Model, "qwen2.5:7b")
	data.Embedding = cmp.Or(data.Embedding, "bge-m3")
	var out bytes.Buffer
	parsed := template.Must(template.New(name).Funcs(functions).ParseFS(templates, "templates/"+name+".tmpl"))
	if err := parsed.ExecuteTemplate(&out, name+".tmpl", data); err != nil {
		panic(err) // the templates are part of the program
	}
	return out.Bytes()
}
