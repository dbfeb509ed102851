package toolchain

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/git"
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

var mavenFilter = text.Pattern(`(^|\s)(-D(test|it\.test|groups|excludedGroups|skipTests|skipITs|maven\.test\.[\w.]+|` +
	`surefire\.(in|ex)cludes\w*|surefire\.skipAfterFailureCount)(=\S*)?|(-pl|--projects|-rf|--resume-from)[ =]\S+)(\s|$)`)

// CleanEnv drops the options that would filter or skip tests.
func (maven) CleanEnv(_ context.Context, _ Project, env Env) Env {
	return withoutMatches(env, mavenFilter, "MAVEN_ARGS", "MAVEN_OPTS", "MAVEN_CONFIG", "JAVA_TOOL_OPTIONS")
}

// Prepare leaves the reports to Surefire and Failsafe, which always write them. A wrapper gathers those of each call.
func (m maven) Prepare(plan *Plan) error {
	if !plan.mayReach(Paths{Names: []string{"pom.xml"}}, "mvn") {
		return nil
	}
	scratch, err := plan.Scratch(m)
	if err != nil {
		return err
	}
	plan.readCalls(scratch, readMavenCall)
	plan.Env = plan.Env.With("ZL_MAVEN_ROOT", plan.Project.Dir).With("ZL_MAVEN_GOES_ON", "1")
	if mavenSettingsHold(plan.Project, "testFailureIgnore", "maven.test.failure.ignore") {
		plan.Env = plan.Env.With("ZL_MAVEN_GOES_ON", "")
	}
	return plan.wrapJVM(scratch, jvmTool{script: "maven.sh", program: "mvn", launcher: "mvnw"})
}

func mavenSettingsHold(project Project, words ...string) bool {
	settings := Paths{Names: []string{"pom.xml", "maven.config"}}
	return slices.ContainsFunc(project.Files, func(file git.File) bool {
		return settings.Match(file.Path) && containsAny(project.sourceText(file.Path), words)
	})
}

var (
	mavenCompileError = text.Pattern(`COMPILATION ERROR|Compilation failure`)
	mavenCrash        = text.Pattern(`(?m)^\[ERROR\] .*(forked VM terminated|timeout .*in the fork|error in the forked process)`)
	mavenFailedGoal   = text.Pattern(`(?m)^\[ERROR\] Failed to execute goal (\S+)`)
)

func readMavenCall(into *report.Report, call *recordedCall) error {
	if call.text("reports.xml") != "" {
		classes := newJVMSources(call.project)
		call.readReport(into, report.JUnit(), "reports.xml", classes.place)
	}
	stdout := call.output("stdout")
	arguments := call.text("arguments")
	failed := into.Count(report.Failed) > 0
	stopsEarly := strings.Contains(arguments, "skipAfterFailureCount") || mavenSettingsHold(call.project, "skipAfterFailureCount")
	exit := call.value("exit")
	switch {
	case exit == "":
		return errors.New("the Maven build ended early")
	case exit != "0" && mavenCompileError().MatchString(stdout):
		into.Unbuilt = append(into.Unbuilt, excerptFrom(stdout, mavenCompileError))
	case (exit != "0" || call.has("tolerated")) && mavenCrash().MatchString(stdout):
		return errors.New("a test process of Maven ended early")
	case failed && stopsEarly:
		return errors.New("skipAfterFailureCount may have kept tests from running")
	case exit != "0":
		return fmt.Errorf("the Maven build stopped at %s", firstGroup(mavenFailedGoal, stdout, "an error"))
	}
	return nil
}

// Select names classes with -Dtest. That option overrides the project's own lists, and the names that Surefire goes by.
func (maven) Select(project Project, command string) (Selection, bool) {
	isOwn := func(args []string) bool {
		narrowed := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-Dtest=") })
		later := containsAnyWord(args, "package", "integration-test", "verify", "install")
		return isProgram(args, "mvn", "mvnw") && slices.Contains(args, "test") && !narrowed && !later
	}
	return composeSelection(project, command, isOwn, func(m member, targets, _ []string) string {
		classes := classesOf(project, targets)
		unusual := slices.ContainsFunc(targets, func(name string) bool { return !hasAnySuffix(stemOf(name), []string{"Test", "Tests"}) })
		if classes == nil || unusual || mavenListsTests(project) {
			return m.text
		}
		var patterns []string
		for _, class := range classes {
			patterns = append(patterns, class, class+"$*")
		}
		return m.with("-Dtest="+strings.Join(patterns, ","), "-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false")
	})
}

func mavenListsTests(project Project) bool {
	return slices.ContainsFunc(project.Files, func(file git.File) bool {
		if path.Base(file.Path) != "pom.xml" {
			return false
		}
		pom := project.sourceText(file.Path)
		return slices.ContainsFunc(mavenTestPlugins(pom), func(span []int) bool {
			return containsAny(pom[span[0]:span[1]], []string{"<include", "<exclude", "<suiteXmlFile", "<test>"})
		})
	})
}

var (
	mavenPlugin       = text.Pattern(`(?s)<plugin>.*?</plugin>`)
	mavenProperties   = text.Pattern(`(?s)<properties>.*?</properties>`)
	mavenTestProperty = text.Pattern(`<(skipTests|skipITs|test|groups|excludedGroups|(maven\.test|surefire)\.[\w.]+)>[^<]*</[\w.]+>`)
	mavenTestSources  = text.Pattern(`<testSourceDirectory>[^<]*</testSourceDirectory>`)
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
