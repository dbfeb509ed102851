package toolchain

import (
	"slices"

	"github.com/zl/zl/internal/toolchain/report"
)

type gradle struct{}

func (gradle) Name() string { return "gradle" }

func gradleBuildFiles() []string { return []string{"build.gradle", "build.gradle.kts"} }

func (gradle) Conventions() Conventions {
	return Conventions{
		Harness:      Paths{Names: gradleBuildFiles()},
		BuildFolders: []string{".gradle"},
		Messages:     report.Dialect{BuildErrors: []string{"Compilation failed", "Compilation error"}},
	}
}

func (gradle) Detection() Detection {
	return Detection{
		Label:   "gradle",
		Markers: gradleBuildFiles(),
		Command: func(folder Folder) string {
			if !folder.has(gradleBuildFiles()...) && !folder.has("settings.gradle", "settings.gradle.kts") {
				return ""
			}
			return folder.program("gradlew", "gradle") + " test"
		},
	}
}

// RestoreSettings takes the old script with the new dependencies, since any part of a script may filter tests.
func (gradle) RestoreSettings(file SettingsFile) (string, bool) {
	if !slices.Contains(gradleBuildFiles(), file.Name) {
		return "", false
	}
	if file.Added {
		return file.New, true
	}
	return copyParts(file.New, file.Old, gradleDependencies, ""), true
}

var gradleDependenciesStart = lazyPattern(`(?m)^dependencies\s*\{`)

func gradleDependencies(script string) [][]int {
	var spans [][]int
	end := 0
	for _, opening := range gradleDependenciesStart().FindAllStringIndex(script, -1) {
		if opening[0] < end {
			continue // it lies inside the last block
		}
		end = gradleBlockEnd(script, opening[1])
		spans = append(spans, []int{opening[0], end})
	}
	return spans
}

// gradleBlockEnd returns the place after the brace that closes the block which is open at start.
func gradleBlockEnd(script string, start int) int {
	depth := 1
	for i := start; i < len(script); i++ {
		switch script[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(script)
}
