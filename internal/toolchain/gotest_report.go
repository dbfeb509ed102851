package toolchain

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// The shim alters only go test. With -json in GOFLAGS, go vet would exit 0 on a finding.
var (
	//go:embed gotest_shim.sh
	goShim string
	//go:embed gotest_text.awk
	goTextFilter []byte
)

const goReportsVariable = "ZL_GO_REPORTS"

// Prepare reads a go test that the command names from its output, and a hidden one through a shim.
func (g goTest) Prepare(plan *Plan) error {
	plan.Env = plan.Env.With(goReportsVariable, "").With(goCoverVariable, "")
	if plan.StopsAtFailure && plan.Project.HasExtension(".go") {
		plan.Env = plan.Env.With("GOFLAGS", plan.Env.Get("GOFLAGS")+" -failfast")
	}
	if !plan.Wants(report.GoJSON()) {
		return nil
	}
	if plan.Env.Get("CI") == "" && strings.Contains(readText(plan.Project.Dir, "go.mod"), "/go-snaps ") {
		plan.Env = plan.Env.With("CI", "true") // go-snaps would write a missing snapshot and pass
	}
	modules := sync.OnceValue(func() map[string]string { return goModules(plan.Project) })
	options := report.GoOptions{FailFast: plan.StopsAtFailure, Package: func(importPath string) report.GoPackage {
		return readGoTests(plan.Project.Dir, goPackageFolder(plan.Project, modules(), importPath))
	}}
	if err := g.addShim(plan, options); err != nil {
		return err
	}
	named := false
	for _, call := range slices.Backward(plan.Calls()) {
		for _, place := range goFlagPlaces([]shell.Call{call}) {
			named = true
			options.FailFast = options.FailFast || slices.ContainsFunc(call.Args(), isGoFailFast)
			plan.Insert(place, "-json")
			if strings.Contains(plan.written, "GOFLAGS=") && !strings.Contains(plan.written, "-count") {
				plan.Insert(place, "-count=1") // the command replaces the variable that turns off the result cache
			}
			plan.insertBefore(call[0], InRunnerVariable+"=1")
		}
	}
	if named {
		plan.Sources = append(plan.Sources, Source{Format: report.GoJSONWith(options)})
	}
	return nil
}

func isGoFailFast(arg string) bool {
	return strings.HasPrefix(arg, "-") && goFlagName(arg) == "failfast" && !strings.HasSuffix(arg, "=false")
}

func goFlagName(flag string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(flag, `-"'`), "=")
	return strings.TrimPrefix(name, "test.")
}

func (g goTest) addShim(plan *Plan, options report.GoOptions) error {
	if !plan.wantsHiddenRunners() || !plan.Project.HasExtension(".go") {
		return nil
	}
	for _, program := range []string{"go", "awk", "tee"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil //nolint:nilerr // a hidden go test is then judged by its exit code
		}
	}
	scratch, err := plan.Scratch(g)
	if err != nil {
		return err
	}
	shims := filepath.Join(scratch, "bin")
	if err := writeShim(shims, "go", goShim); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(scratch, "text.awk"), goTextFilter, 0o600); err != nil {
		return err
	}
	plan.Env = plan.Env.Prepend("PATH", shims).With(goReportsVariable, scratch).With("ZL_ROOT", plan.Project.Dir)
	plan.Sources = append(plan.Sources, Source{Format: report.GoJSONWith(options), Dir: scratch, Glob: "*.json", Optional: true})
	return nil
}

// goFlagPlaces returns, for each go test among the calls, the word after which a flag may be added. -C must stay first.
func goFlagPlaces(calls []shell.Call) []shell.Word {
	var places []shell.Word
	for _, call := range calls {
		args := call.Args()
		if len(args) < 2 || shell.Program(args[0]) != "go" {
			continue
		}
		changesDir := len(args) >= 4 && (args[1] == "test" && args[2] == "-C" || args[1] == "-C" && args[3] == "test")
		if changesDir {
			places = append(places, call[3])
		} else if args[1] == "test" {
			places = append(places, call[1])
		}
	}
	return places
}
