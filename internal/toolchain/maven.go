package toolchain

import (
	"slices"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

type maven struct{}

func (maven) Name() string { return "maven" }

func (maven) Conventions() Conventions {
	return Conventions{
		TestNames:    testClassNames("Java", "Kotlin", "Scala"),
		Harness:      Paths{Names: []string{"pom.xml", "maven.config"}},
		Output:       Paths{Extensions: []string{".class"}, Folders: []string{"target"}},
		BuildFolders: []string{"target"},
		Messages:     report.Dialect{BuildErrors: []string{"COMPILATION ERROR"}},
	}
}

func (maven) Detection() Detection {
	return Detection{
		Label:   "maven",
		Markers: []string{"pom.xml"},
		Command: func(folder Folder) string {
			if !folder.has("pom.xml") {
				return ""
			}
			return folder.program("mvnw", "mvn") + " test"
		},
	}
}

// Prepare changes nothing in the command, since Surefire and Failsafe always write their reports.
func (maven) Prepare(plan *Plan) error {
	if plan.Wants(report.JUnit()) && slices.ContainsFunc(plan.Calls(), runsMavenTests) {
		plan.Sources = append(plan.Sources, Source{
			Format: report.JUnit(),
			Dir:    plan.Project.Dir,
			Glob:   "**/target/{surefire,failsafe}-reports/TEST-*.xml",
		})
	}
	return nil
}

func runsMavenTests(call shell.Call) bool {
	if program := shell.Program(call[0].Text); program != "mvn" && program != "mvnw" {
		return false
	}
	phases := []string{"test", "verify", "package", "install"}
	return slices.ContainsFunc(call.Args(), func(arg string) bool { return slices.Contains(phases, arg) })
}

var (
	mavenPlugin       = lazyPattern(`(?s)<plugin>.*?</plugin>`)
	mavenProperties   = lazyPattern(`(?s)<properties>.*?</properties>`)
	mavenTestProperty = lazyPattern(`<(skipTests|skipITs|test|groups|excludedGroups|(maven\.test|surefire)\.[\w.]+)>[^<]*</[\w.]+>`)
	mavenTestSources  = lazyPattern(`<testSourceDirectory>[^<]*</testSourceDirectory>`)
)

func (maven) RestoreSettings(file SettingsFile) (string, bool) {
	if file.Name != "pom.xml" {
		return "", false
	}
	restored := copyParts(file.Old, file.New, mavenTestPlugins, "</plugins>")
	restored = copyParts(file.Old, restored, matchesOf(mavenTestSources), "</build>")
	return copyParts(file.Old, restored, mavenTestProperties, "</properties>"), true
}

func mavenTestPlugins(pom string) [][]int {
	return slices.DeleteFunc(mavenPlugin().FindAllStringIndex(pom, -1), func(span []int) bool {
		return !containsAny(pom[span[0]:span[1]], []string{"maven-surefire-plugin", "maven-failsafe-plugin"})
	})
}

func mavenTestProperties(pom string) [][]int {
	var spans [][]int
	for _, block := range mavenProperties().FindAllStringIndex(pom, -1) {
		start := block[0]
		for _, span := range mavenTestProperty().FindAllStringIndex(pom[start:block[1]], -1) {
			spans = append(spans, []int{start + span[0], start + span[1]})
		}
	}
	return spans
}
