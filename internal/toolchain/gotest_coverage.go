package toolchain

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// goCoverVariable tells the shim which packages to measure.
const goCoverVariable = "ZL_GO_COVER"

// Cover gives each go test a profile of its own, for the changed packages only. One that writes a profile anyway is left alone.
func (g goTest) Cover(plan *Plan) (CoverageReader, error) {
	request := plan.Coverage.in("Go")
	files := goNamesOf(plan.Project, request)
	if len(files) == 0 {
		return nil, nil
	}
	scratch, err := plan.Scratch(g)
	if err != nil {
		return nil, err
	}
	var packages []string
	for name := range files {
		packages = append(packages, path.Dir(name))
	}
	slices.Sort(packages)
	measured := strings.Join(slices.Compact(packages), ",")
	plan.Env = plan.Env.With(goCoverVariable, measured)

	profiles := []Source{{Dir: scratch, Glob: "*.cover"}}
	dir := plan.Project.Dir
	var uncovered []shell.Word
	for _, call := range plan.Calls() {
		args := call.Args()
		if len(args) == 2 && args[0] == "cd" {
			dir = filepath.Join(dir, args[1])
		}
		places := goFlagPlaces([]shell.Call{call})
		own := goFlagValue(append(strings.Fields(plan.Env.Get("GOFLAGS")), args...), "coverprofile")
		if own == "" {
			uncovered = append(uncovered, places...)
		} else if len(places) > 0 {
			profiles = append(profiles, Source{Dir: dir, Glob: own})
		}
	}
	for i, place := range slices.Backward(uncovered) {
		// The command's own -coverpkg comes later, and so counts.
		plan.Insert(place, "-coverpkg="+measured, "-coverprofile="+filepath.Join(scratch, fmt.Sprintf("named-%d.cover", i)))
	}
	return func(into Coverage) error {
		for _, source := range profiles {
			for name := range source.files() {
				into.watchedAll(request)
				if err := readGoProfile(name, files, into); err != nil {
					return fmt.Errorf("reading Go's profile: %w", err)
				}
			}
		}
		return nil
	}, nil
}

// goNamesOf maps the name that a profile gives each file to its path in the project.
func goNamesOf(project Project, request CoverageRequest) map[string]string {
	if len(request.Lines) == 0 {
		return nil
	}
	modules := goModules(project)
	if !slices.Contains(slices.Collect(maps.Values(modules)), ".") {
		if outer := importPathInOuterModule(project.Dir); outer != "" {
			modules[outer] = "."
		}
	}
	names := map[string]string{}
	for file := range request.Lines {
		module, inside := "", file+"/"
		for candidate, folder := range modules {
			rest, holds := strings.CutPrefix(file, folder+"/")
			if (holds || folder == ".") && len(rest) < len(inside) {
				module, inside = candidate, rest
			}
		}
		if module != "" {
			names[module+"/"+inside] = file
		}
	}
	return names
}

func goFlagValue(args []string, name string) string {
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") || goFlagName(arg) != name {
			continue
		}
		if _, value, joined := strings.Cut(arg, "="); joined {
			return value
		}
		if i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

// readGoProfile reads lines of the form FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT.
func readGoProfile(name string, files map[string]string, into Coverage) error {
	profile, err := os.Open(name)
	if err != nil {
		return err
	}
	defer profile.Close()
	lines := bufio.NewScanner(profile)
	for lines.Scan() {
		goName, block, _ := strings.Cut(lines.Text(), ":")
		file, wanted := files[goName]
		if !wanted {
			continue
		}
		var first, last, column, statements, count int
		if _, err := fmt.Sscanf(block, "%d.%d,%d.%d %d %d", &first, &column, &last, &column, &statements, &count); err != nil {
			return fmt.Errorf("%q: %w", lines.Text(), err)
		}
		into.watched(file).loaded()
		for line := first; statements > 0 && line <= last; line++ {
			into.watched(file).mark(line, count > 0)
		}
	}
	return lines.Err()
}
