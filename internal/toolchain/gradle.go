package toolchain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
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

// Prepare adds an init script, which makes each test task really run and listens to it.
func (g gradle) Prepare(plan *Plan) error {
	if !plan.mayReach(Paths{Names: gradleBuildFiles()}, "gradle") {
		return nil
	}
	scratch, err := plan.Scratch(g)
	if err != nil {
		return err
	}
	if _, err := copyListener(scratch, "listener.gradle"); err != nil {
		return err
	}
	plan.readCalls(scratch, readGradleCall)
	plan.Env = withoutVariables(plan.Env, gradleClassesVariable)
	return plan.wrapJVM(scratch, jvmTool{script: "gradle.sh", program: "gradle", launcher: "gradlew"})
}

var (
	gradleFailedTask   = text.Pattern(`Execution failed for task '([^']+)'`)
	gradleCompileError = text.Pattern(`(?m): error: |^e: |Compilation (failed|error)`)
)

func readGradleCall(into *report.Report, call *recordedCall) error {
	failedTasks, err := readListenerEvents(into, strings.NewReader(call.text("events")), newJVMSources(call.project).place)
	if err != nil {
		return err
	}
	exit := call.value("exit")
	stderr := call.output("stderr")
	switch {
	case exit == "":
		return errors.New("the Gradle build ended early")
	case exit == "0":
		return nil
	case containsAny(stderr, []string{"Compilation failed", "Compilation error"}):
		into.Unbuilt = append(into.Unbuilt, excerptFrom(stderr, gradleCompileError))
		return nil
	case len(failedTasks) == 0:
		return errors.New("the Gradle build failed, though no test did")
	case strings.Contains(stderr, "finished with non-zero exit value"):
		return errors.New("a process of the Gradle build ended early")
	case !call.has("continued"):
		return errors.New("the Gradle build stopped at its first failed task")
	}
	for _, found := range gradleFailedTask().FindAllStringSubmatch(stderr, -1) {
		if !failedTasks[found[1]] {
			return fmt.Errorf("the task %s failed too", found[1])
		}
	}
	return nil
}

// gradleClassesVariable tells the init script which classes to run. Gradle's own --tests fails in each project that lacks them.
const gradleClassesVariable = "ZL_GRADLE_CLASSES"

func (gradle) Select(project Project, command string) (Selection, bool) {
	isOwn := func(args []string) bool {
		testsAll := slices.ContainsFunc(args[1:], func(arg string) bool { return arg == "test" || strings.HasSuffix(arg, ":test") })
		// These may verify coverage, which a part of the tests does not reach.
		return isProgram(args, "gradle", "gradlew") && testsAll && !containsAnyWord(args, "check", "build", "--tests")
	}
	return composeSelection(project, command, isOwn, func(m member, targets, _ []string) string {
		classes := classesOf(project, targets)
		if classes == nil {
			return m.text
		}
		return gradleClassesVariable + "=" + shell.Quote(strings.Join(classes, ",")) + " " + m.text
	})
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

var gradleDependenciesStart = text.Pattern(`(?m)^dependencies\s*\{`)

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
