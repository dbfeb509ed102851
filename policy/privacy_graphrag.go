package policy

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
)

// defaultVendor is the provider that GraphRAG uses for a model that names none.
const defaultVendor = "openai"

// auditWorkspace reads GraphRAG's own settings, in the layout of version 2 or 3.
func (a *auditor) auditWorkspace(dir string) error {
	variables, err := a.auditDotenv(path.Join(dir, ".env"))
	if err != nil {
		return err
	}
	for _, name := range []string{"settings.yaml", "settings.yml", "settings.json"} {
		file, err := a.parse(path.Join(dir, name))
		if err != nil {
			return err
		}
		if file != nil {
			a.auditGraphRAGSettings(file, variables)
		}
	}
	return nil
}

func (a *auditor) auditGraphRAGSettings(file *datafile.File, variables *strings.Replacer) {
	join := func(keys ...string) string { return strings.Join(keys, "\x00") }
	values := map[string]string{}
	visit(file.Value, nil, func(keys []string, value string) { values[join(keys...)] = variables.Replace(value) })
	modelsSeen := map[string]bool{}
	visit(file.Value, nil, func(keys []string, _ string) {
		a.flag(file.Name, keys, a.settingProblems(keys[len(keys)-1], values[join(keys...)])...)
		belongsToModel := len(keys) >= 3 && strings.HasSuffix(keys[0], "models")
		if !belongsToModel {
			return
		}
		model := join(keys[:2]...)
		if modelsSeen[model] {
			return
		}
		modelsSeen[model] = true
		vendor := cmp.Or(values[join(model, "model_provider")], defaultVendor)
		a.flag(file.Name, keys[:2], vendorProblems(vendor, values[join(model, "api_base")])...)
	})
}

func (a *auditor) settingProblems(key, value string) []string {
	isAddress := slices.Contains([]string{"api_base", "url", "proxy", "db_uri"}, key) || strings.HasSuffix(key, "_url")
	cloudStores := []string{"blob", "azure_blob", "cosmosdb", "azure_cosmos", "azure_ai_search"}
	switch {
	case isAddress && strings.Contains(value, "$"):
		return []string{"comes from the environment, so zl cannot tell where it leads"}
	case isAddress:
		return a.endpointProblems(value)
	case key == "type" && slices.Contains(cloudStores, strings.ToLower(value)):
		return []string{"is " + value + ", which is stored outside this machine"}
	case key == "connection_string" && value != "", holdsSecret(value):
		return []string{"holds a key or a connection string"}
	case key == "api_key" && a.isOutsideKey(strings.Trim(value, "${}")):
		return []string{"takes an outside provider's key from the environment"}
	case key == "model":
		return modelProblems(value)
	}
	return nil
}

// auditDotenv flags the keys in a .env file, and returns what expands its variables.
func (a *auditor) auditDotenv(name string) (*strings.Replacer, error) {
	data, err := a.read(name)
	// A folder of this name is a Python environment.
	isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR)
	if err != nil && !isAbsent {
		return nil, err
	}
	var pairs []string
	for i, line := range strings.Split(text.Decode(data), "\n") {
		key, value, ok := parseAssignment(line)
		if !ok {
			continue
		}
		pairs = append(pairs, "${"+key+"}", value)
		isPlaceholder := value == "" || value == "ollama" || strings.HasPrefix(value, "<")
		if a.isOutsideKey(key) && !isPlaceholder || holdsSecret(value) {
			a.leaks = append(a.leaks, Leak{Path: name, Line: i + 1, Message: key + " holds an outside provider's key"})
		}
	}
	return strings.NewReplacer(pairs...), nil
}

// parseAssignment reads a line of a .env file. It reports false for a comment, and for a line that assigns nothing.
func parseAssignment(line string) (key, value string, ok bool) {
	line = strings.TrimPrefix(strings.TrimSpace(line), "export ")
	key, value, assigns := strings.Cut(line, "=")
	key = strings.TrimSpace(key)
	return key, strings.Trim(value, `"' `), assigns && !strings.HasPrefix(key, "#")
}
