package toolchain

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

type dotnet struct{}

func (dotnet) Name() string { return "dotnet" }

func (dotnet) Conventions() Conventions {
	return Conventions{
		TestNames:    testClassNames("C#"),
		Output:       Paths{Extensions: []string{".trx"}},
		BuildFolders: []string{"obj"},
		Messages:     report.Dialect{BuildErrors: []string{": error CS", ": error FS"}},
	}
}

func dotnetProjects() Paths { return Paths{Extensions: []string{".csproj", ".fsproj", ".vbproj"}} }

// Detection needs a test project, and the one solution or project that dotnet would take without being told.
func (dotnet) Detection() Detection {
	return Detection{Label: "dotnet", Command: func(folder Folder) string {
		projects := dotnetProjects()
		entries := 0
		hasTests := false
		for _, file := range folder.Files {
			isProject := projects.Match(file.Path)
			if (isProject || hasAnySuffix(file.Path, []string{".sln", ".slnx"})) && path.Dir(file.Path) == path.Clean(folder.Dir) {
				entries++
			}
			if isProject && !hasTests {
				hasTests = containsAny(folder.ReadFile(file.Path), []string{"Microsoft.NET.Test.Sdk", "MSTest.Sdk", "<IsTestProject>true"})
			}
		}
		if entries != 1 || !hasTests {
			return ""
		}
		return "dotnet test"
	}}
}

// CleanEnv drops the filter that MSBuild would take from the environment.
func (dotnet) CleanEnv(_ context.Context, _ Project, env Env) Env {
	return withoutVariables(env, "VSTestTestCaseFilter", "VSTestListTests", "VSTestNoBuild")
}

func (d dotnet) Prepare(plan *Plan) error {
	if !plan.mayReach(dotnetProjects(), "dotnet") {
		return nil
	}
	scratch, err := plan.Scratch(d)
	if err != nil {
		return err
	}
	plan.readCalls(scratch, readDotnetCall)
	return plan.wrap(scratch, "dotnet.sh", "dotnet")
}

var dotnetBuildError = text.Pattern(`: error [A-Z]+\d+:`)

func readDotnetCall(into *report.Report, call *recordedCall) error {
	for _, name := range call.matching("results*") {
		call.readReport(into, report.TRX(), name, func(test *report.Test) { test.File = call.project.nameOf(test.File) })
	}
	exit := call.value("exit")
	unbuilt := excerptFrom(call.output("stdout"), dotnetBuildError)
	switch {
	case exit == "":
		return errors.New("dotnet test ended early")
	case exit == "0":
	case unbuilt != "":
		into.Unbuilt = append(into.Unbuilt, unbuilt)
	case into.Count(report.Failed) == 0:
		return errors.New("dotnet test failed, though no test did")
	}
	return nil
}

func (dotnet) Select(project Project, command string) (Selection, bool) {
	isOwn := func(args []string) bool {
		return isProgram(args, "dotnet") && slices.Index(args, "test") == 1 && !containsAnyWord(args, "--filter", "--")
	}
	return composeSelection(project, command, isOwn, func(m member, targets, _ []string) string {
		classes := classesOf(project, targets)
		// The newer platform has other options.
		if classes == nil || strings.Contains(project.sourceText("global.json"), "Microsoft.Testing.Platform") {
			return m.text
		}
		return m.with("--filter", "FullyQualifiedName~"+strings.Join(classes, "|FullyQualifiedName~"))
	})
}
