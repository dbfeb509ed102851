// Package harness restores the way a project ran its tests, without undoing the
// dependencies that its new code needs. Many build files hold both.
package harness

import (
	"encoding/json"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// Restore returns the new file with the old one's test settings. An absent file is nil.
func Restore(name string, oldData, newData []byte) []byte {
	if newData == nil {
		return oldData
	}
	before, after := text.Decode(oldData), text.Decode(newData)
	var restored string
	switch path.Base(name) {
	case "package.json":
		restored = packageJSON(before, after)
	case "pyproject.toml":
		restored = swap(before, after, sections("tool.pytest", "tool.tox", "tool.coverage"), "")
	case "setup.cfg":
		restored = swap(before, after, sections("tool:pytest", "tox:", "testenv"), "")
	case "Cargo.toml":
		restored = cargo(before, after)
	case "go.mod":
		if oldData == nil {
			return nil // a new module takes its packages out of ./...
		}
		restored = swap(before, after, matches(`(?m)^ignore\s*(\([^)]*\)|.*)`), "")
	case "pom.xml":
		restored = maven(before, after)
	case "build.gradle", "build.gradle.kts":
		if restored = after; oldData != nil {
			restored = swap(after, before, gradleDependencies, "")
		}
	default:
		return oldData
	}
	if squeeze(restored) == squeeze(after) {
		return newData
	}
	return []byte(restored)
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }

func packageJSON(before, after string) string {
	var old, current map[string]json.RawMessage
	if json.Unmarshal([]byte(before), &old) != nil || json.Unmarshal([]byte(after), &current) != nil || current == nil {
		return after
	}
	changed := false
	for _, key := range []string{"scripts", "workspaces", "config", "jest", "mocha", "ava", "tap", "vitest", "c8", "nyc"} {
		value := old[key]
		if key == "scripts" {
			value = keepAddedScripts(value, current[key])
		}
		var a, b any
		_, _ = json.Unmarshal(value, &a), json.Unmarshal(current[key], &b)
		changed = changed || !reflect.DeepEqual(a, b)
		if current[key] = value; value == nil {
			delete(current, key)
		}
	}
	merged, err := json.MarshalIndent(current, "", "  ")
	if !changed || err != nil {
		return after
	}
	return string(merged)
}

// keepAddedScripts leaves new scripts in, since the old ones cannot call them.
// A pre or post script is called by its name alone, so it goes.
func keepAddedScripts(before, after json.RawMessage) json.RawMessage {
	scripts, old := map[string]string{}, map[string]string{}
	if json.Unmarshal(after, &scripts) != nil || scripts == nil {
		return before
	}
	_ = json.Unmarshal(before, &old)
	for name, script := range old {
		scripts[name] = script
		for _, hook := range []string{"pre" + name, "post" + name} {
			if _, had := old[hook]; !had {
				delete(scripts, hook)
			}
		}
	}
	merged, _ := json.Marshal(scripts)
	return merged
}

// A finder returns the start and end of each part of a file that it is about.
type finder func(content string) [][]int

// swap returns into, with the parts that find sees in it replaced by those of
// from. If into has none, they go before anchor, or at the end.
func swap(from, into string, find finder, anchor string) string {
	join := func(content string) string {
		var parts strings.Builder
		for _, span := range find(content) {
			parts.WriteString(content[span[0]:span[1]] + "\n")
		}
		return parts.String()
	}
	parts := join(from)
	if squeeze(parts) == squeeze(join(into)) {
		return into
	}
	at := strings.LastIndex(into, anchor)
	for _, span := range slices.Backward(find(into)) {
		into, at = into[:span[0]]+into[span[1]:], span[0]
	}
	if at < 0 {
		return into
	}
	return into[:at] + "\n" + parts + into[at:]
}

// sections finds the TOML or INI sections whose names start with one of the prefixes.
func sections(prefixes ...string) finder {
	return func(content string) [][]int {
		var spans [][]int
		headers := regexp.MustCompile(`(?m)^\[+\s*([\w.:" -]+)\]+`).FindAllStringSubmatchIndex(content, -1)
		for i, header := range headers {
			end := len(content)
			if i+1 < len(headers) {
				end = headers[i+1][0]
			}
			if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(content[header[2]:header[3]], prefix) }) {
				spans = append(spans, []int{header[0], end})
			}
		}
		return spans
	}
}

func matches(pattern string) finder {
	return func(content string) [][]int { return regexp.MustCompile(pattern).FindAllStringIndex(content, -1) }
}

func cargo(before, after string) string {
	restored := swap(before, after, sections("test"), "")
	// A switch that turns tests off is dropped unless the old file had it too.
	return regexp.MustCompile(`(?m)^(autotests|test|doctest|harness)\s*=\s*false.*$`).ReplaceAllStringFunc(restored, func(line string) string {
		if strings.Contains(before, line) {
			return line
		}
		return ""
	})
}

func maven(before, after string) string {
	testPlugins := func(content string) [][]int {
		return slices.DeleteFunc(matches(`(?s)<plugin>.*?</plugin>`)(content), func(span []int) bool {
			plugin := content[span[0]:span[1]]
			return !strings.Contains(plugin, "maven-surefire-plugin") && !strings.Contains(plugin, "maven-failsafe-plugin")
		})
	}
	testProperties := func(content string) (spans [][]int) {
		for _, block := range matches(`(?s)<properties>.*?</properties>`)(content) {
			for _, span := range matches(`<(skipTests|skipITs|test|groups|excludedGroups|(maven\.test|surefire)\.[\w.]+)>[^<]*</[\w.]+>`)(content[block[0]:block[1]]) {
				spans = append(spans, []int{block[0] + span[0], block[0] + span[1]})
			}
		}
		return spans
	}
	restored := swap(before, after, testPlugins, "</plugins>")
	restored = swap(before, restored, matches(`<testSourceDirectory>[^<]*</testSourceDirectory>`), "</build>")
	return swap(before, restored, testProperties, "</properties>")
}

func gradleDependencies(content string) [][]int {
	spans := matches(`(?m)^dependencies\s*\{`)(content)
	for _, span := range spans {
		for depth := 1; depth > 0 && span[1] < len(content); span[1]++ {
			depth += map[byte]int{'{': 1, '}': -1}[content[span[1]]]
		}
	}
	return slices.CompactFunc(spans, func(next, previous []int) bool { return next[0] < previous[1] })
}

// InlineTests returns the part of a source file that holds tests, and the line
// it starts on. Only Rust keeps them there, by custom at the end.
func InlineTests(name string, data []byte) (tests string, line int) {
	content := text.Decode(data)
	start := regexp.MustCompile(`#\[(cfg\(test\)|(\w+::)?test\b)`).FindStringIndex(content)
	if path.Ext(name) != ".rs" || start == nil {
		return "", 0
	}
	return content[start[0]:], 1 + strings.Count(content[:start[0]], "\n")
}
