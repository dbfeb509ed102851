package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/text"
)

// Build makes ignored output that a check's tests use.
type Build struct {
	// Command runs at the root of the repository.
	Command string
	// Outputs names the files and folders that it writes, relative to that root.
	Outputs []string
	// InCheck says that the check's whole command runs the build by itself.
	InCheck bool
}

// DescribesBuild reports whether name is a compiler's note of what it has built. Without the output, the note would
// keep the compiler from making it again.
func DescribesBuild(name string) bool { return strings.HasSuffix(name, ".tsbuildinfo") }

// buildFinder reads the user's repository. Its paths are relative to the root.
type buildFinder struct {
	top    string
	listed []string
	// steps are those of the check, and scope is the folder that holds them all.
	steps []Step
	scope string
}

// findBuilds lists, in the order in which they must run, the builds whose output is there and that the tests use.
func findBuilds(replay Replay) []Build {
	f := buildFinder{top: replay.Top, listed: replay.Listed}
	for i, step := range stepsOf(replay.Project.Dir, replay.Command) {
		step.Dir = path.Join(replay.Prefix, step.Dir)
		if i == 0 {
			f.scope = step.Dir
		}
		if !isWithin(step.Dir, f.scope) {
			f.scope = "."
		}
		f.steps = append(f.steps, step)
	}
	if len(f.steps) == 0 {
		return nil
	}
	if builds := f.packageBuilds(); len(builds) > 0 {
		return builds
	}
	return f.makeBuilds()
}

var makeBuildTarget = text.Pattern(`(?m)^build\s*:([^=]|$)`)

func (f buildFinder) makeBuilds() []Build {
	rules := ""
	for _, name := range []string{"GNUmakefile", "Makefile", "makefile"} {
		rules += f.read(path.Join(f.scope, name))
	}
	if !makeBuildTarget().MatchString(rules) {
		return nil
	}
	outputs := f.ignoredAmong(f.scope, []string{"bin", "build", "dist", "out"})
	if !f.testsName(f.scope, outputs) {
		return nil
	}
	inCheck := slices.ContainsFunc(f.steps, func(step Step) bool {
		return step.program() == "make" && slices.Contains(step.operands(), "build")
	})
	return []Build{{Command: inDir(f.scope, "make build"), Outputs: outputs, InCheck: inCheck}}
}

func inDir(dir, command string) string {
	if dir == "." {
		return command
	}
	return "cd " + shell.Quote("./"+dir) + " && " + command
}

// ignoredAmong returns, for each path below dir, its outermost part that is on disk and that git knows nothing of.
func (f buildFinder) ignoredAmong(dir string, paths []string) []string {
	var ignored []string
	for _, name := range paths {
		if !filepath.IsLocal(name) {
			continue
		}
		at := dir
		for part := range strings.SplitSeq(path.Clean(name), "/") {
			at = path.Join(at, part)
			if len(f.within(at)) > 0 || f.isListed(at) {
				continue
			}
			_, err := os.Lstat(filepath.Join(f.top, at))
			if err == nil && !slices.Contains(Known().DependencyFolders, part) {
				ignored = union(ignored, []string{at})
			}
			break
		}
	}
	return ignored
}

// testsName reports whether the check's command or one of its tests names an output of the package in dir.
func (f buildFinder) testsName(dir string, outputs []string) bool {
	if len(outputs) == 0 {
		return false
	}
	var own, full []string
	for _, output := range outputs {
		own = append(own, strings.TrimPrefix(output, dir+"/"))
		full = append(full, path.Join(path.Base(dir), strings.TrimPrefix(output, dir+"/")))
	}
	fromInside := pathPattern(own)
	fromOutside := pathPattern(full)
	names := func(place, content string) bool {
		content = systemPath().ReplaceAllString(content, "")
		return isWithin(place, dir) && fromInside.MatchString(content) || fromOutside.MatchString(content)
	}
	for _, step := range f.steps {
		if slices.ContainsFunc(step.Args, func(arg string) bool { return names(step.Dir, `"`+arg+`"`) }) {
			return true
		}
		if script := step.script(); script != "" && names(step.Dir, f.read(path.Join(step.Dir, script))) {
			return true
		}
	}
	return slices.ContainsFunc(f.within(f.scope), func(name string) bool {
		return Language(name) != "" && BelongsToTests(name) && names(name, f.read(name))
	})
}

var systemPath = text.Pattern(`(?m)^#!.*|/usr/[\w/]*|[\s'"]/bin/|node_modules/[\w@./-]*`)

// pathPattern matches one of the names where it is a part of a path, or a string of its own.
func pathPattern(names []string) *regexp.Regexp {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	choice := "(" + strings.Join(quoted, "|") + ")"
	return regexp.MustCompile(`(?m)(^|[^\w.-])` + choice + `/|['"/]` + choice + `['"]`)
}

func (f buildFinder) isListed(name string) bool {
	_, found := slices.BinarySearch(f.listed, name)
	return found
}

// within lists the files below a folder.
func (f buildFinder) within(dir string) []string {
	if dir == "." {
		return f.listed
	}
	start, _ := slices.BinarySearch(f.listed, dir+"/")
	end, _ := slices.BinarySearch(f.listed, dir+"0") // the character after the slash
	return f.listed[start:end]
}

func isWithin(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// read returns "" for a file that cannot be read. A build that is missed for that makes the control fail.
func (f buildFinder) read(name string) string {
	data, _ := datafile.Read(filepath.Join(f.top, name))
	return text.Decode(data)
}
