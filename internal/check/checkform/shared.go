package checkform

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/tailscale/hujson"
)

// isShared recognises a file that holds the settings of several tools, and may list dependencies too.
func isShared(name string) bool {
	return slices.Contains([]string{packageFile, "pyproject.toml", "setup.cfg", "tox.ini", "Cargo.toml"}, path.Base(name))
}

// ListsDependencies reports whether a file may hold both a form and the versions of its tools.
func ListsDependencies(name string) bool { return isShared(name) }

// restore returns a shared file with the old scripts and settings of every tool, and the rest as it is now.
// It returns "" for a file that is restored whole.
func (s *settings) restore(changed Path) string {
	name := path.Base(changed.Name)
	if !isShared(name) || changed.Deleted {
		return ""
	}
	old, present := s.change.Old(changed.Name), s.change.New(changed.Name)
	if name == packageFile {
		return withMembersOf(old, present, slices.Concat([]string{"scripts", "config"}, s.keys))
	}
	kept := strings.TrimRight(sectionsOf(name, present, s.sections, false), "\r\n")
	return kept + "\n\n" + sectionsOf(name, old, s.sections, true)
}

var sectionHeader = text.Pattern(`^\[+\s*([A-Za-z][^\]]*?)\s*\]+\s*([#;].*)?$`)

// sectionsOf returns the TOML or INI sections that belong to the named tools, or else all the other lines.
func sectionsOf(file, source string, names []string, theirs bool) string {
	var picked strings.Builder
	inTheirs := false
	for line := range strings.Lines(source) {
		if header := sectionHeader().FindStringSubmatch(strings.TrimSpace(line)); header != nil {
			inTheirs = isSectionOf(file, header[1], names)
		}
		if inTheirs == theirs {
			picked.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return picked.String()
}

func isSectionOf(file, section string, names []string) bool {
	// Dotted keys in this section may belong to any tool.
	if section == "tool" && file == "pyproject.toml" {
		return len(names) > 0
	}
	section = strings.ReplaceAll(section, `"`, "")
	for _, prefix := range []string{"tool.", "tool:", "workspace."} {
		section = strings.TrimPrefix(section, prefix)
	}
	return slices.ContainsFunc(names, func(name string) bool {
		rest, found := strings.CutPrefix(section, name)
		return found && (rest == "" || strings.ContainsAny(rest[:1], ".:-"))
	})
}

// parseObject returns nil for a text that is no JSON object, whose fault the package manager will name.
func parseObject(source string) (hujson.Value, *hujson.Object) {
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return root, nil
	}
	object, _ := root.Value.(*hujson.Object)
	return root, object
}

func isNamed(member hujson.ObjectMember, keys ...string) bool {
	name, _ := member.Name.Value.(hujson.Literal)
	return slices.Contains(keys, name.String())
}

// members returns the text of some members of a JSON object.
func members(source string, keys []string) string {
	_, object := parseObject(source)
	if object == nil {
		return ""
	}
	var picked strings.Builder
	for _, member := range object.Members {
		if isNamed(member, keys...) {
			picked.WriteString(source[member.Name.StartOffset:member.Value.EndOffset] + "\n")
		}
	}
	return withoutComments(picked.String())
}

// withMembersOf gives an object some members of another. It keeps the layout, since a formatter may judge this very file.
func withMembersOf(from, into string, keys []string) string {
	_, donor := parseObject(from)
	root, host := parseObject(into)
	if host == nil {
		return ""
	}
	var given []hujson.ObjectMember
	if donor != nil {
		given = slices.DeleteFunc(donor.Members, func(member hujson.ObjectMember) bool { return !isNamed(member, keys...) })
	}
	var merged []hujson.ObjectMember
	for _, member := range host.Members {
		if isNamed(member, keys...) {
			merged = append(merged, given...)
			given = nil
		} else {
			merged = append(merged, member)
		}
	}
	host.Members = append(merged, given...)
	root.Standardize()
	return root.String()
}
