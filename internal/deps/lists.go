// Package deps reads a project's dependencies from what is on disk: the lists
// that declare them, and the licences of those that are installed.
package deps

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"github.com/zl/zl/internal/text"
)

// A lister returns a file's dependencies, one string each, in any order.
type lister func(content string) ([]string, error)

func listerFor(name string) lister {
	switch base := path.Base(name); {
	case base == "package.json" || base == "composer.json":
		return func(content string) ([]string, error) { return tables(json.Unmarshal, content) }
	case base == "Cargo.toml" || base == "pyproject.toml" || base == "Pipfile" || base == "libs.versions.toml":
		return func(content string) ([]string, error) { return tables(toml.Unmarshal, content) }
	case base == "go.mod":
		return goModules
	case base == "pom.xml":
		return mavenArtifacts
	case path.Ext(base) == ".txt" && (strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements"):
		return matching(`(?m)^[ \t]*[^#\s][^#\n]*`)
	case base == "setup.py":
		return matching(`(?s)\b\w+_requires?\s*=\s*(\[.*?\]\s*[,)]|\{.*?\})`)
	case base == "setup.cfg":
		return matching(`(?m)^\w+_requires?\s*=.*(\n[ \t]+.*)*`)
	case base == "build.gradle" || base == "build.gradle.kts":
		return matching(`\b(\w*([iI]mplementation|[cC]ompileOnly|[rR]untimeOnly)|api|classpath|annotationProcessor|kapt)[ (][^\n}]*`)
	case base == "Gemfile":
		return matching(`(?m)^\s*gem\s[^#\n]*`)
	}
	return nil
}

// Declares reports whether the file at name is one that lists dependencies.
func Declares(name string) bool { return listerFor(name) != nil }

// Changed reports whether two versions of a file declare different dependencies.
// A version that cannot be read counts as different.
func Changed(name string, before, after []byte) bool {
	list := listerFor(name)
	if list == nil || text.Decode(before) == text.Decode(after) {
		return false
	}
	old, err := list.sorted(before)
	if err != nil {
		return true
	}
	present, err := list.sorted(after)
	return err != nil || !slices.Equal(old, present)
}

func (list lister) sorted(data []byte) ([]string, error) {
	content := text.Decode(data)
	if strings.TrimSpace(content) == "" {
		return nil, nil
	}
	dependencies, err := list(content)
	slices.Sort(dependencies)
	return dependencies, err
}

// tables collects what stands under any key that names dependencies, at any depth.
func tables(unmarshal func([]byte, any) error, content string) ([]string, error) {
	var root any
	err := unmarshal([]byte(content), &root)
	var found []string
	var walk func(at string, value any, inside bool)
	walk = func(at string, value any, inside bool) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				walk(at+"."+key, item, inside || listsDependencies(at, key))
			}
		case []any:
			for _, item := range value {
				walk(at, item, inside)
			}
		default:
			if inside {
				found = append(found, fmt.Sprint(at, "=", value))
			}
		}
	}
	walk("", root, false)
	return found, err
}

// listsDependencies reports whether a key does, in the table at a dotted path.
func listsDependencies(table, key string) bool {
	switch key {
	case "packages":
		return table == ""
	case "dependency-groups", "requires", "require", "require-dev", "overrides", "resolutions",
		"patch", "dev-packages", "libraries", "versions":
		return !strings.HasPrefix(table, ".exports") && table != ".mocha" // there, require means something else
	}
	return strings.HasSuffix(strings.ToLower(key), "dependencies") && table != ".scripts"
}

func goModules(content string) ([]string, error) {
	file, err := modfile.Parse("go.mod", []byte(content), func(_, version string) (string, error) { return version, nil })
	if err != nil {
		return nil, err
	}
	var modules []string
	for _, required := range file.Require {
		modules = append(modules, required.Mod.String())
	}
	for _, replaced := range file.Replace {
		modules = append(modules, replaced.Old.String()+" => "+replaced.New.String())
	}
	return modules, nil
}

func mavenArtifacts(content string) ([]string, error) {
	type artifact struct {
		Group   string `xml:"groupId"`
		Name    string `xml:"artifactId"`
		Version string `xml:"version"`
	}
	var pom struct {
		Parent     []artifact `xml:"parent"`
		Direct     []artifact `xml:"dependencies>dependency"`
		Managed    []artifact `xml:"dependencyManagement>dependencies>dependency"`
		InProfiles []artifact `xml:"profiles>profile>dependencies>dependency"`
		Properties struct {
			All []struct {
				XMLName xml.Name
				Value   string `xml:",chardata"`
			} `xml:",any"`
		} `xml:"properties"`
	}
	err := xml.Unmarshal([]byte(regexp.MustCompile(`^<\?xml.*?\?>`).ReplaceAllString(content, "")), &pom)
	var artifacts []string
	for _, a := range slices.Concat(pom.Parent, pom.Direct, pom.Managed, pom.InProfiles) {
		for _, property := range pom.Properties.All {
			a.Version = strings.ReplaceAll(a.Version, "${"+property.XMLName.Local+"}", property.Value)
		}
		artifacts = append(artifacts, a.Group+":"+a.Name+":"+a.Version)
	}
	return artifacts, err
}

func matching(pattern string) lister {
	return func(content string) ([]string, error) {
		found := regexp.MustCompile(pattern).FindAllString(content, -1)
		for i := range found {
			found[i] = strings.Join(strings.Fields(found[i]), "")
		}
		return found, nil
	}
}
