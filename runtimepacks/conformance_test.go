package runtimepacks

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/planning"
)

// sample is one entry of testdata/RUNTIME.yml. Every payload is of the session "s" in the folder /app.
type sample struct {
	Event Event
	// Via is the runtime whose hooks get the payload, if that is another.
	Via     string
	Payload string
	// Call has the fields that the payload should give, other than its event, runtime and session.
	Call Call
	// Answer is the reply that carries the message "no".
	Answer string
}

func samplesOf(t testing.TB, runtime Runtime) []sample {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", runtime.Name+".yml"))
	if err != nil {
		t.Fatalf("every runtime needs sample payloads: %v", err)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var samples []sample
	if err := decoder.Decode(&samples); err != nil {
		t.Fatal(err)
	}
	return samples
}

func TestRuntimesConform(t *testing.T) {
	for _, runtime := range Runtimes() {
		t.Run(runtime.Name, func(t *testing.T) {
			t.Run("descriptor", func(t *testing.T) { testDescriptor(t, describe(runtime.Name)) })
			t.Run("samples are complete", func(t *testing.T) { testSamplesAreComplete(t, runtime) })
			t.Run("dialect", func(t *testing.T) { testDialect(t, runtime) })
			t.Run("project", func(t *testing.T) { testInstallation(t, runtime, Site{Project: newProject(t)}) })
			t.Run("home", func(t *testing.T) { testInstallation(t, runtime, Site{Home: newHome(t, runtime)}) })
			t.Run("folder", func(t *testing.T) { testInstallation(t, runtime, Site{Dest: t.TempDir()}) })
			t.Run("generated", func(t *testing.T) { testGenerated(t, runtime) })
			t.Run("beside the others", func(t *testing.T) { testOthersStay(t, runtime) })
		})
	}
}

func testDescriptor(t *testing.T, descriptor runtimes.Runtime) {
	for _, name := range append(descriptor.Synonyms, descriptor.Name) {
		if found, _ := Named(strings.ToUpper(name)); found.Name != descriptor.Name {
			t.Errorf("%s names %q", name, found.Name)
		}
	}
	if len(descriptor.AgentVariables) == 0 {
		t.Error("no variable shows the agent's shell")
	}
	if (descriptor.Project.Instructions == "") != (descriptor.Import == "") {
		t.Error("an instructions file and an import line go together")
	}
	if descriptor.TrustStep(t.TempDir(), t.TempDir()) == "" {
		t.Error("there is no trust step")
	}
}

func testSamplesAreComplete(t *testing.T, runtime Runtime) {
	samples := samplesOf(t, runtime)
	for _, event := range Events() {
		if !slices.ContainsFunc(samples, func(s sample) bool { return s.Event == event && s.Answer != "" }) {
			t.Errorf("no sample answers %s", event)
		}
	}
	if !slices.ContainsFunc(samples, func(s sample) bool { return s.Call.Command != "" }) {
		t.Error("no sample runs a command")
	}
	if !slices.ContainsFunc(samples, func(s sample) bool { return len(s.Call.Edits) > 0 }) {
		t.Error("no sample edits a file")
	}
}

func testDialect(t *testing.T, runtime Runtime) {
	for _, s := range samplesOf(t, runtime) {
		hooks := runtime
		if s.Via != "" {
			hooks = Runtime{Name: s.Via}
		}
		got, err := hooks.Read(s.Event, strings.NewReader(s.Payload))
		if err != nil {
			t.Fatalf("%s: %v", s.Payload, err)
		}
		got.Dir = filepath.ToSlash(got.Dir)
		want := s.Call
		want.Event = s.Event
		want.Runtime = runtime.Name
		want.Via = hooks.Name
		want.Session = "s"
		if want.Dir == "" {
			want.Dir = "/app"
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot  %+v\nwant %+v", s.Payload, got, want)
		}
		if answer := got.Answer("no"); s.Answer != "" && answer != s.Answer {
			t.Errorf("%s\ngot  %s\nwant %s", s.Payload, answer, s.Answer)
		}
	}
	if _, err := runtime.Read(PreTool, strings.NewReader("{")); err == nil {
		t.Error("a broken payload is read")
	}
}

// testInstallation checks that installing is complete and repeatable, and that uninstalling leaves nothing.
func testInstallation(t *testing.T, runtime Runtime, site Site) {
	install(t, runtime, site)
	requireInstalled(t, runtime, site)
	for _, change := range install(t, runtime, site) {
		if change.Before != change.After {
			t.Errorf("a second installation changes %s", change.Path)
		}
	}
	uninstall(t, runtime, site)
	left, err := os.ReadDir(site.Root())
	if err != nil || len(left) > 0 {
		t.Errorf("uninstalling leaves %v, %v", left, err)
	}
}

func testGenerated(t *testing.T, runtime Runtime) {
	site := Site{Project: newProject(t)}
	for _, change := range install(t, runtime, site) {
		name := filepath.ToSlash(strings.TrimPrefix(change.Path, site.Root()+string(filepath.Separator)))
		if slices.Contains(runtimes.InstructionFiles(), name) {
			continue
		}
		if !Generated(name, func() (_, _ []byte) { return nil, []byte(change.After) }) {
			t.Errorf("%s does not count as generated", name)
		}
		if Generated(name, func() (_, _ []byte) { return nil, []byte(change.After + "mine\n") }) {
			t.Errorf("%s counts as generated after an edit", name)
		}
	}
}

func testOthersStay(t *testing.T, runtime Runtime) {
	site := Site{Project: newProject(t)}
	for _, each := range Runtimes() {
		install(t, each, site)
	}
	uninstall(t, runtime, site)
	for _, other := range Runtimes() {
		if other.Name != runtime.Name {
			requireInstalled(t, other, site)
		}
	}
}

func TestUninstallStopsAtAnotherRuntimesUnreadableHooks(t *testing.T) {
	site := Site{Project: newProject(t)}
	codex := Runtime{Name: "codex"}
	install(t, codex, site)
	if err := os.MkdirAll(site.Project.Path(".gemini/settings.json"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := site.Uninstall(codex); err == nil {
		t.Error("the skills that Gemini may need would be removed")
	}
}

func newProject(t *testing.T) *planning.Store {
	t.Helper()
	store, err := planning.At(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return store
}

// newHome returns an empty home folder. It skips the test if a variable moves the runtime's files out of it.
func newHome(t *testing.T, runtime Runtime) string {
	t.Helper()
	home := t.TempDir()
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, "")
	}
	for _, p := range (Site{Home: home}).parts(runtime) {
		if !strings.HasPrefix(p.path, home) {
			t.Skipf("the environment moves a file to %s", p.path)
		}
	}
	return home
}

func install(t *testing.T, runtime Runtime, site Site) []Change {
	t.Helper()
	changes, err := site.Install(runtime, false)
	if err != nil {
		t.Fatal(err)
	}
	if err := site.Apply(changes); err != nil {
		t.Fatal(err)
	}
	return changes
}

func uninstall(t *testing.T, runtime Runtime, site Site) {
	t.Helper()
	changes, err := site.Uninstall(runtime)
	if err != nil {
		t.Fatal(err)
	}
	if err := site.Apply(changes); err != nil {
		t.Fatal(err)
	}
}

func requireInstalled(t *testing.T, runtime Runtime, site Site) {
	t.Helper()
	for name, installed := range site.Installed(runtime) {
		if !installed {
			t.Errorf("%s lacks %s", runtime.Name, name)
		}
	}
}
