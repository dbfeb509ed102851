package toolchain

import (
	_ "embed"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/toolchain/report"
)

// nodeTestReporter is needed because Node's own JUnit names no files, and counts an empty test file as a passing test.
//
//go:embed nodetest_reporter.mjs
var nodeTestReporter []byte

// nodeTest is node --test.
type nodeTest struct{}

func (nodeTest) Name() string { return "nodetest" }

func (nodeTest) Conventions() Conventions {
	return Conventions{
		TestSupport: Paths{Extensions: []string{".snapshot"}},
		Messages:    report.Dialect{BuildErrors: []string{"Test suite failed to run"}},
	}
}

func (n nodeTest) Prepare(plan *Plan) error {
	if !plan.Wants(report.JUnit()) || !takesNodeReporter(stepsOf(plan.Project.Dir, plan.Command)) {
		return nil
	}
	scratch, err := plan.Scratch(n)
	if err != nil {
		return err
	}
	reporter := filepath.Join(scratch, "reporter.mjs")
	if err := os.WriteFile(reporter, nodeTestReporter, 0o600); err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(reporter), "/")}
	options := strings.Fields(plan.Env.Get("NODE_OPTIONS"))
	options = slices.DeleteFunc(options, func(option string) bool { return strings.HasPrefix(option, "--test-") })
	options = append(options,
		"--test-reporter=spec", "--test-reporter-destination=stdout",
		"--test-reporter="+address.String(), "--test-reporter-destination=stderr",
	)
	plan.Env = plan.Env.With("NODE_OPTIONS", strings.Join(options, " ")).With("ZL_ROOT", plan.Project.Dir)
	plan.Sources = append(plan.Sources, Source{Format: report.JUnit(), Dir: scratch, Glob: "*.xml"})
	return nil
}

// takesNodeReporter reports whether the steps run node --test, and name no reporter of their own.
func takesNodeReporter(steps []Step) bool {
	found := false
	for _, step := range steps {
		if slices.ContainsFunc(step.Args, func(arg string) bool { return strings.HasPrefix(arg, "--test-reporter") }) {
			return false // Node wants a destination for every reporter, or for none
		}
		isNode := step.program() == "node" || step.program() == "tsx"
		found = found || isNode && slices.Contains(step.Args, "--test")
	}
	return found
}
