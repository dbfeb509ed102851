package policy

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/planning"
)

// Leak is a setting through which something could leave the machine.
type Leak struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type auditor struct {
	privacy planning.Privacy
	read    func(name string) ([]byte, error)
	leaks   []Leak
}

// AuditPrivacy looks at how the document and code-map providers are set up. It
// parses settings and commands; it reads no report and matches no loose text.
func AuditPrivacy(settings planning.Settings, read func(name string) ([]byte, error)) ([]Leak, error) {
	a := &auditor{privacy: settings.Policy.Privacy, read: read}
	err := a.auditProviders(settings)
	return a.leaks, err
}

// AuditOutbound is AuditPrivacy, extended to the checks and the scripts of package.json.
func AuditOutbound(settings planning.Settings, read func(name string) ([]byte, error)) ([]Leak, error) {
	a := &auditor{privacy: settings.Policy.Privacy, read: read}
	if err := a.auditProviders(settings); err != nil {
		return a.leaks, err
	}
	if a.toolsMayLeave() {
		return a.leaks, nil
	}
	a.auditChecks(settings.Policy)
	err := a.auditScripts()
	return a.leaks, err
}

func (a *auditor) ragMayLeave() bool { return a.privacy.AllowExternalRAG && !a.privacy.OfflineLock }

func (a *auditor) toolsMayLeave() bool { return a.privacy.AllowExternalTools && !a.privacy.OfflineLock }

func (a *auditor) auditChecks(settings planning.Policy) {
	for _, name := range settings.CheckNames() {
		check := settings.Checks[name]
		a.flag(planning.ManifestFile, []string{"checks", name, "run"}, a.commandProblems(check.Run)...)
		a.flag(planning.ManifestFile, []string{"checks", name, "select"}, a.commandProblems(check.Select)...)
		a.flag(planning.ManifestFile, []string{"checks", name, "setup"}, a.commandProblems(check.Setup)...)
	}
}

func (a *auditor) auditScripts() error {
	file, err := a.parse("package.json")
	if err != nil || file == nil {
		return err
	}
	visit(file.Value, nil, func(keys []string, script string) {
		if keys[0] == "scripts" {
			a.flag(file.Name, keys, a.commandProblems(script)...)
		}
	})
	return nil
}

func (a *auditor) auditProviders(settings planning.Settings) error {
	file := settings.ProviderFile
	providers := settings.Policy.Providers
	allowsOutside := a.privacy.AllowExternalRAG || a.privacy.AllowExternalTools || a.privacy.NetworkPolicy != "local_only"
	if a.privacy.OfflineLock && allowsOutside {
		a.flag(file, []string{"privacy", "offline_lock"}, "is on, yet the other privacy settings allow outside providers")
	}
	for _, key := range slices.Sorted(maps.Keys(providers.Commands)) {
		a.auditProviderCommand(file, strings.Split(key, "."), providers.Commands[key])
	}
	if a.ragMayLeave() {
		return nil
	}
	if providers.RAGBackend == "external" {
		a.flag(file, []string{"rag_backend"}, "is external, which needs --allow-external-rag or privacy.allow_external_rag")
	}
	if providers.RequiresAPIKey {
		a.flag(file, []string{"graphrag", "requires_api_key"}, "is on, which only an outside provider needs")
	}
	a.flag(file, []string{"graphrag", "api_base"}, a.endpointProblems(providers.APIBase)...)
	for _, vendor := range providers.Vendors {
		a.flag(file, []string{"graphrag"}, vendorProblems(vendor, providers.APIBase)...)
	}
	for _, model := range providers.Models {
		a.flag(file, []string{"graphrag"}, modelProblems(model)...)
	}
	return a.auditWorkspace(providers.Workspace)
}

func (a *auditor) auditProviderCommand(file string, keys []string, command string) {
	if holdsSecret(command) {
		a.flag(file, keys, "holds a key or password")
	}
	mayLeave := a.ragMayLeave()
	if keys[1] == "update_command" { // the code map's command is a tool, not a document provider
		mayLeave = a.toolsMayLeave()
	}
	if !mayLeave {
		a.flag(file, keys, a.commandProblems(command)...)
	}
}

// parse returns nil for a file that does not exist.
func (a *auditor) parse(name string) (*datafile.File, error) {
	data, err := a.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return datafile.Parse(name, data)
}

// flag notes the problems of the setting at keys in a file, each once.
func (a *auditor) flag(name string, keys []string, problems ...string) {
	for _, problem := range problems {
		leak := Leak{Path: name, Line: 1, Message: secret.Mask(strings.Join(keys, ".") + " " + problem)}
		if file, err := a.parse(name); err == nil && file != nil { // the leak stands without its line
			leak.Line = file.Line(keys...)
		}
		if !slices.Contains(a.leaks, leak) {
			a.leaks = append(a.leaks, leak)
		}
	}
}

// visit calls found for every string in a parsed file, in a fixed order.
func visit(value any, keys []string, found func(keys []string, value string)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			visit(value[key], append(slices.Clip(keys), key), found)
		}
	case []any:
		for i, item := range value {
			visit(item, append(slices.Clip(keys), strconv.Itoa(i)), found)
		}
	case string:
		if len(keys) > 0 {
			found(keys, value)
		}
	}
}
