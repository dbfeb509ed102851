// Package deps reads a project's dependencies from what is on disk: the lists
// that declare them, and the licences of those that are installed.
package deps

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"github.com/zl/zl/internal/text"
)

// Declares reports whether the file at name is one that lists dependencies.
func Declares(name string) bool { return listerFor(name) != nil }

// Changed reports whether two versions of a file declare different dependencies.
// A version that cannot be read counts as different.
func Changed(name string, before, after []byte) bool {
	list := listerFor(name)
	if list == nil {
		return false
	}
	oldText := text.Decode(before)
	newText := text.Decode(after)
	if oldText == newText {
		return false
	}
	oldList, oldErr := list.sorted(oldText)
	newList, newErr := list.sorted(newText)
	return oldErr != nil || newErr != nil || !slices.Equal(oldList, newList)
}

// A lister returns a file's dependencies, one string each, in any order.
type lister func(content string) ([]string, error)

func (list lister) sorted(content string) ([]string, error) {
	if strings.TrimSpace(content) == "" {
		return nil, nil
	}
	found, err := list(content)
	slices.Sort(found)
	return found, err
}

// These formats are programs or plain lines, so a pattern stands in for a parser.
var (
	listRequirements = listMatches(`(?m)^[ \t]*[^#\s][^#\n]*`)
	listSetupPy      = listMatches(`(?s)\b\w+_requires?\s*=\s*(\[.*?\]\s*[,)]|\{.*?\})`)
	listSetupCfg     = listMatches(`(?m)^\w+_requires?\s*=.*(\n[ \t]+.*)*`)
	listGemfile      = listMatches(`(?m)^\s*gem\s[^#\n]*`)
	listGradle       = listMatches(`\b(\w*([iI]mplementation|[cC]ompileOnly|[rR]untimeOnly)|api|classpath|annotationProcessor|kapt)` +
		`[ (][^\n}]*`)
)

func listerFor(name string) lister {
	base := path.Base(name)
	switch base {
	case "package.json", "composer.json":
		return listTables(json.Unmarshal)
	case "Cargo.toml", "pyproject.toml", "Pipfile", "libs.versions.toml":
		return listTables(toml.Unmarshal)
	case "go.mod":
		return listGoModules
	case "pom.xml":
		return listMavenArtifacts
	case "setup.py":
		return listSetupPy
	case "setup.cfg":
		return listSetupCfg
	case "build.gradle", "build.gradle.kts":
		return listGradle
	case "Gemfile":
		return listGemfile
	}
	namedForRequirements := strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements"
	if namedForRequirements && path.Ext(base) == ".txt" {
		return listRequirements
	}
	return nil
}

// listMatches lists what a pattern matches, without its white space.
func listMatches(pattern string) lister {
	compiled := text.Pattern(pattern)
	return func(content string) ([]string, error) {
		found := compiled().FindAllString(content, -1)
		for i := range found {
			found[i] = strings.Join(strings.Fields(found[i]), "")
		}
		return found, nil
	}
}

// listTables lists what stands under any key that names dependencies, at any depth.
func listTables(unmarshal func([]byte, any) error) lister {
	return func(content string) ([]string, error) {
		var root any
		if err := unmarshal([]byte(content), &root); err != nil {
			return nil, err
		}
		return dependenciesIn(root, "", false), nil
	}
}

// dependenciesIn returns "keys=value" for each plain value in a list of dependencies. keys is the way to value, as .a.b.
func dependenciesIn(value any, keys string, inList bool) []string {
	var found []string
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			found = append(found, dependenciesIn(item, keys+"."+key, inList || namesDependencies(keys, key))...)
		}
	case []any:
		for _, item := range value {
			found = append(found, dependenciesIn(item, keys, inList)...)
		}
	default:
		if inList {
			found = append(found, fmt.Sprint(keys, "=", value))
		}
	}
	return found
}

// namesDependencies reports whether a key in the table at parent holds dependencies.
func namesDependencies(parent, key string) bool {
	switch key {
	case "packages":
		return parent == "" // a Pipfile's
	case "dependency-groups", "requires", "require", "require-dev", "overrides", "resolutions", "patch",
		"dev-packages", "libraries", "versions":
		// In these parts of a package.json, "require" is about loading a file.
		return !strings.HasPrefix(parent, ".exports") && parent != ".mocha"
	}
	return strings.HasSuffix(strings.ToLower(key), "dependencies") && parent != ".scripts"
}

func listGoModules(content string) ([]string, error) {
	keepVersion := func(_, version string) (string, error) { return version, nil }
	file, err := modfile.Parse("go.mod", []byte(content), keepVersion)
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

type mavenArtifact struct {
	Group   string `xml:"groupId"`
	Name    string `xml:"artifactId"`
	Version string `xml:"version"`
}

type mavenProperty struct {
	XMLName xml.Name
	Value   string `xml:",chardata"`
}

type mavenProject struct {
	Parent     []mavenArtifact `xml:"parent"`
	Direct     []mavenArtifact `xml:"dependencies>dependency"`
	Managed    []mavenArtifact `xml:"dependencyManagement>dependencies>dependency"`
	InProfiles []mavenArtifact `xml:"profiles>profile>dependencies>dependency"`
	Properties struct {
		All []mavenProperty `xml:",any"`
	} `xml:"properties"`
}

var xmlDeclaration = text.Pattern(`^<\?xml.*?\?>`)

func listMavenArtifacts(content string) ([]string, error) {
	// The content is UTF-8 by now, and the parser would refuse a declaration that names another encoding.
	content = xmlDeclaration().ReplaceAllString(content, "")
	var pom mavenProject
	if err := xml.Unmarshal([]byte(content), &pom); err != nil {
		return nil, err
	}
	var artifacts []string
	for _, artifact := range slices.Concat(pom.Parent, pom.Direct, pom.Managed, pom.InProfiles) {
		version := artifact.Version
		for _, property := range pom.Properties.All {
			version = strings.ReplaceAll(version, "${"+property.XMLName.Local+"}", property.Value)
		}
		artifacts = append(artifacts, artifact.Group+":"+artifact.Name+":"+version)
	}
	return artifacts, nil
}
