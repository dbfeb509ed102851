package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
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
	err := a.providers(settings)
	return a.leaks, err
}

// AuditOutbound is AuditPrivacy, extended to the checks and the scripts of package.json.
func AuditOutbound(settings planning.Settings, read func(name string) ([]byte, error)) ([]Leak, error) {
	a := &auditor{privacy: settings.Policy.Privacy, read: read}
	if err := a.providers(settings); err != nil || a.privacy.AllowExternalTools && !a.privacy.OfflineLock {
		return a.leaks, err
	}
	for _, name := range settings.Policy.CheckNames() {
		check := settings.Policy.Checks[name]
		a.flag(planning.ManifestFile, []string{"checks", name, "run"}, a.command(check.Run)...)
		a.flag(planning.ManifestFile, []string{"checks", name, "select"}, a.command(check.Select)...)
		a.flag(planning.ManifestFile, []string{"checks", name, "setup"}, a.command(check.Setup)...)
	}
	file, err := a.parse("package.json")
	if file != nil {
		visit(file.Value, nil, func(keys []string, script string) {
			if keys[0] == "scripts" {
				a.flag(file.Name, keys, a.command(script)...)
			}
		})
	}
	return a.leaks, err
}

func (a *auditor) providers(settings planning.Settings) error {
	file, providers := settings.ProviderFile, settings.Policy.Providers
	if a.privacy.OfflineLock && (a.privacy.AllowExternalRAG || a.privacy.AllowExternalTools || a.privacy.NetworkPolicy != "local_only") {
		a.flag(file, []string{"privacy", "offline_lock"}, "is on, yet the other privacy settings allow outside providers")
	}
	ragMayLeave, toolsMayLeave := a.privacy.AllowExternalRAG && !a.privacy.OfflineLock, a.privacy.AllowExternalTools && !a.privacy.OfflineLock
	for _, key := range slices.Sorted(maps.Keys(providers.Commands)) {
		keys, command := strings.Split(key, "."), providers.Commands[key]
		if secret.Mask(command) != command {
			a.flag(file, keys, "holds a key or password")
		}
		if isTool := keys[1] == "update_command"; isTool && !toolsMayLeave || !isTool && !ragMayLeave {
			a.flag(file, keys, a.command(command)...)
		}
	}
	if ragMayLeave {
		return nil
	}
	if providers.RAGBackend == "external" {
		a.flag(file, []string{"rag_backend"}, "is external, which needs --allow-external-rag or privacy.allow_external_rag")
	}
	if providers.RequiresAPIKey {
		a.flag(file, []string{"graphrag", "requires_api_key"}, "is on, which only an outside provider needs")
	}
	a.flag(file, []string{"graphrag", "api_base"}, a.endpoint(providers.APIBase)...)
	for _, vendor := range providers.Vendors {
		a.flag(file, []string{"graphrag"}, a.vendor(vendor, providers.APIBase)...)
	}
	for _, model := range providers.Models {
		a.flag(file, []string{"graphrag"}, cloudModel(model)...)
	}
	return a.workspace(providers.Workspace)
}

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

func (a *auditor) flag(name string, keys []string, problems ...string) {
	for _, problem := range problems {
		leak := Leak{Path: name, Line: 1, Message: secret.Mask(strings.Join(keys, ".") + " " + problem)}
		if file, _ := a.parse(name); file != nil {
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

// workspace reads GraphRAG's own settings, in the layout of version 2 or 3.
func (a *auditor) workspace(dir string) error {
	variables, err := a.dotenv(path.Join(dir, ".env"))
	if err != nil {
		return err
	}
	for _, name := range []string{"settings.yaml", "settings.yml", "settings.json"} {
		file, err := a.parse(path.Join(dir, name))
		if err != nil {
			return err
		}
		if file == nil {
			continue
		}
		values := map[string]string{}
		visit(file.Value, nil, func(keys []string, value string) { values[strings.Join(keys, "\x00")] = variables.Replace(value) })
		modelsSeen := map[string]bool{}
		visit(file.Value, nil, func(keys []string, _ string) {
			a.flag(file.Name, keys, a.setting(keys[len(keys)-1], values[strings.Join(keys, "\x00")])...)
			if len(keys) < 3 || !strings.HasSuffix(keys[0], "models") || modelsSeen[keys[0]+keys[1]] {
				return
			}
			modelsSeen[keys[0]+keys[1]] = true
			model := func(key string) string { return values[keys[0]+"\x00"+keys[1]+"\x00"+key] }
			vendor := model("model_provider")
			if vendor == "" {
				vendor = "openai" // GraphRAG's default
			}
			a.flag(file.Name, keys[:2], a.vendor(vendor, model("api_base"))...)
		})
	}
	return nil
}

func (a *auditor) setting(key, value string) []string {
	switch {
	case key == "api_base" || key == "url" || key == "proxy" || key == "db_uri" || strings.HasSuffix(key, "_url"):
		if strings.Contains(value, "$") {
			return []string{"comes from the environment, so zl cannot tell where it leads"}
		}
		return a.endpoint(value)
	case key == "type" && slices.Contains([]string{"blob", "azure_blob", "cosmosdb", "azure_cosmos", "azure_ai_search"}, strings.ToLower(value)):
		return []string{"is " + value + ", which is stored outside this machine"}
	case key == "connection_string" && value != "", secret.Mask(value) != value:
		return []string{"holds a key or a connection string"}
	case key == "api_key" && a.outsideKey(strings.Trim(value, "${}")):
		return []string{"takes an outside provider's key from the environment"}
	case key == "model":
		return cloudModel(value)
	}
	return nil
}

// dotenv flags the keys in a .env file, and returns what expands its variables.
func (a *auditor) dotenv(name string) (*strings.Replacer, error) {
	data, err := a.read(name)
	// A folder of this name is a Python environment.
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EISDIR) {
		return nil, err
	}
	var pairs []string
	for i, line := range strings.Split(text.Decode(data), "\n") {
		key, value, assigns := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if key, value = strings.TrimSpace(key), strings.Trim(value, `"' `); !assigns || strings.HasPrefix(key, "#") {
			continue
		}
		pairs = append(pairs, "${"+key+"}", value)
		placeholder := value == "" || value == "ollama" || strings.HasPrefix(value, "<")
		if a.outsideKey(key) && !placeholder || secret.Mask(value) != value {
			a.leaks = append(a.leaks, Leak{name, i + 1, key + " holds an outside provider's key"})
		}
	}
	return strings.NewReplacer(pairs...), nil
}

func (a *auditor) outsideKey(name string) bool {
	return slices.Contains(a.privacy.ForbiddenEnvKeys, name) || slices.Contains([]string{"GRAPHRAG_API_KEY", "OPENAI_API_KEY", "AZURE_OPENAI_API_KEY",
		"DEEPSEEK_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY"}, name)
}

// vendor lets any provider pass whose address is set, since that address is judged by itself.
func (a *auditor) vendor(name, apiBase string) []string {
	if slices.Contains([]string{"none", "ollama", "ollama_chat", "mock"}, strings.ToLower(name)) || apiBase != "" {
		return nil
	}
	return []string{"uses the outside provider " + name}
}

func cloudModel(model string) []string {
	if model = strings.ToLower(model); strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud") {
		return []string{"names " + model + ", which Ollama runs on its own servers"}
	}
	return nil
}

func (a *auditor) endpoint(address string) []string {
	if !strings.Contains(address, "://") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return nil
		}
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return []string{"has an address that cannot be read"}
	case parsed.Scheme == "file" || a.allowedHost(parsed.Hostname()):
		return nil
	}
	return []string{"reaches " + parsed.Hostname() + ", which is not in privacy.allowed_hosts"}
}

func (a *auditor) allowedHost(host string) bool {
	if host = strings.ToLower(host); host == "localhost" || net.ParseIP(host).IsLoopback() {
		return true
	}
	return !a.privacy.OfflineLock && slices.ContainsFunc(a.privacy.AllowedHosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}

func (a *auditor) command(command string) []string {
	effects, err := shell.Analyse(command)
	if err != nil {
		return []string{fmt.Sprintf("cannot be read as a shell command: %v", err)}
	}
	var problems []string
	for _, assignment := range effects.Assigns {
		name, value, _ := strings.Cut(assignment, "=")
		if a.outsideKey(name) && value != "" {
			problems = append(problems, "sets "+name)
		}
		if isURL(value) || strings.HasSuffix(name, "_HOST") {
			problems = append(problems, a.endpoint(value)...)
		}
	}
	for _, run := range effects.Runs {
		problems = append(problems, a.call(newCall(run.Args))...)
	}
	return problems
}

func isURL(word string) bool {
	scheme, rest, found := strings.Cut(word, "://")
	return found && !strings.ContainsAny(scheme, " \t") && !strings.ContainsAny(rest, " \t")
}

func (a *auditor) call(c call) []string {
	if c.is("echo", "printf", ":", "true", "grep") {
		return nil // these only mention their arguments
	}
	var problems []string
	addresses := 0
	for _, arg := range c.args {
		if _, value, joined := strings.Cut(arg, "="); joined && !isURL(strings.SplitN(arg, "=", 2)[0]) {
			arg = value
		}
		if isURL(arg) || strings.HasPrefix(arg, "localhost:") || strings.HasPrefix(arg, "127.0.0.1:") {
			addresses, problems = addresses+1, append(problems, a.endpoint(arg)...)
		}
		if a.outsideKey(strings.Trim(arg, "${}")) {
			problems = append(problems, "passes "+strings.Trim(arg, "${}"))
		}
		problems = append(problems, cloudModel(arg)...)
	}
	remote := func(arg string) bool { return strings.Contains(arg, ":") }
	switch {
	case c.is("curl", "wget") && addresses == 0, c.is("scp", "sftp", "ssh", "nc", "ncat", "netcat", "socat", "telnet", "ftp", "lftp", "git push"),
		c.is("rsync") && slices.ContainsFunc(c.args, remote):
		problems = append(problems, "runs the network command "+c.program)
	case c.is("graphify add"), c.is("graphify extract", "graphify label", "graphify cluster-only") && !c.has("--code-only", "--no-label", "ollama", "--backend=ollama"):
		problems = append(problems, "runs graphify "+c.args[0]+", which uses whichever outside provider has a key set")
	}
	return problems
}
