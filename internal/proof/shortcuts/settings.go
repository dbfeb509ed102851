package shortcuts

import (
	"path"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/proof/syntax"
)

// setting is a key with its value, as JSON, TOML, YAML, INI, a script's object or a command's option writes it.
type setting struct {
	key, value string
	line       int
}

var (
	settingsFile = text.Pattern(`(?i)^(package\.json|[tj]sconfig.*\.json|pyproject\.toml|setup\.cfg|tox\.ini|\.?(mypy|pytest)\.(ini|toml)|` +
		`pyrightconfig\.json|\.?ruff\.toml|\.flake8|\.coveragerc|\.?codecov\.ya?ml|\.(eslint|oxlint|nyc|c8)rc.*|biome\.jsonc?|` +
		`(eslint|jest|vite|vitest|nyc)\.config\.\w+|\.golangci\.\w+|\.testcoverage\.ya?ml|Cargo\.toml|Makefile|pom\.xml|build\.gradle(\.kts)?)$`)
	assignment = text.Pattern(`["']?([A-Za-z@][\w@/-]*)["']?\s*[:=]\s*\[?\s*["']?([\w.]+)|--([a-z][\w-]*)[ =]([\d.]+)|<(\w+)>([\d.]+)<`)
)

func settingsIn(content string) []setting {
	var settings []setting
	for i, line := range strings.Split(content, "\n") {
		// An option's value may hold options of its own, so the search goes on after each key.
		for rest := withoutComment(line); ; {
			at := assignment().FindStringSubmatchIndex(rest)
			if at == nil {
				break
			}
			parts := assignment().FindStringSubmatch(rest)
			value := strings.ToLower(parts[2] + parts[4] + parts[6])
			settings = append(settings, setting{key: parts[1] + parts[3] + parts[5], value: value, line: i + 1})
			rest = rest[max(at[3], at[7], at[11]):]
		}
	}
	return settings
}

// settingsChange is an edit to one settings file.
type settingsChange struct {
	path          string
	before, after []setting
}

// changedSettings leaves out the files that were added or deleted, since a project may be changing its tools.
func (s *search) changedSettings() []settingsChange {
	var changes []settingsChange
	for _, c := range s.Changed {
		holdsSettings := settingsFile().MatchString(path.Base(c.Path)) || isCIFile(c.Path)
		if c.Old == "" || c.New == "" || !holdsSettings || s.roleOf(c.Path) == syntax.ForeignCode {
			continue
		}
		if before, after, ok := s.sides(c); ok {
			changes = append(changes, settingsChange{path: c.Path, before: settingsIn(before), after: settingsIn(after)})
		}
	}
	return changes
}

// onlyIn returns the settings of one side that the other does not have as often.
func onlyIn(side, other []setting) []setting {
	left, _ := cancelOut(side, other, func(s setting) identity { return identity{code: s.key + "=" + s.value} })
	return left
}

func findSetting(settings []setting, key string) (setting, bool) {
	for _, s := range settings {
		if s.key == key {
			return s, true
		}
	}
	return setting{}, false
}

// movedElsewhere reports whether another changed file now has a setting.
func (s *search) movedElsewhere(from string, moved setting) bool {
	for _, c := range s.Changed {
		if c.Path == from || !settingsFile().MatchString(path.Base(c.Path)) {
			continue
		}
		if found, ok := findSetting(settingsIn(s.present(c.Path)), moved.key); ok && found.value == moved.value {
			return true
		}
	}
	return false
}
