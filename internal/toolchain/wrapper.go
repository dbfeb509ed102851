package toolchain

import (
	"cmp"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/toolchain/report"
)

// wrappers holds the scripts that stand in for a runner, and those that a runner loads.
//
//go:embed wrappers
var wrappers embed.FS

// byPath is the copy of a wrapper that takes the real program as its first argument.
const byPath = "by-path"

// mayReach reports whether a check could run one of the programs, and leaves it to zl how tests are reported.
// It could if it names one, or if the project has a file that markers match.
func (p *Plan) mayReach(markers Paths, programs ...string) bool {
	if !p.wantsHiddenRunners() {
		return false
	}
	return containsAny(p.Command, programs) || p.Project.hasFile(markers)
}

func (p Project) hasFile(markers Paths) bool {
	return slices.ContainsFunc(p.Files, func(file git.File) bool { return markers.Match(file.Path) })
}

// isInstalled reports whether the plan's PATH has a program. A wrapper must not make a missing one seem to be there.
func (p *Plan) isInstalled(program string) bool {
	return slices.ContainsFunc(filepath.SplitList(p.Env.Get("PATH")), func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, program))
		return err == nil && !info.IsDir()
	})
}

// wrap lets a script of the wrappers folder stand in for programs: on PATH, and where the command names one by its path.
func (p *Plan) wrap(scratch, script string, programs ...string) error {
	body, err := wrapperBody(scratch, script)
	if err != nil {
		return err
	}
	shims := filepath.Join(scratch, "bin")
	for _, program := range programs {
		if !p.isInstalled(program) {
			continue
		}
		if err := writeShim(shims, program, "real="+program+"\n"+body); err != nil {
			return err
		}
	}
	p.Env = p.Env.Prepend("PATH", shims)
	direct := filepath.Join(scratch, byPath)
	for _, call := range slices.Backward(p.Calls()) {
		if strings.Contains(call[0].Text, "/") && slices.Contains(programs, shell.Program(call[0].Text)) {
			p.insertBefore(call[0], shell.Quote(direct))
		}
	}
	return writeScript(direct, "real=$1\nshift\n"+body)
}

func wrapperBody(scratch, script string) (string, error) {
	body := "scratch=" + shell.Quote(scratch) + "\n"
	for _, part := range []string{"prelude.sh", script} {
		data, err := wrappers.ReadFile(path.Join("wrappers", part))
		if err != nil {
			return "", err
		}
		body += string(data)
	}
	return body, nil
}

// writeWrapper puts a script of the wrappers folder into scratch, under a name of its own.
func writeWrapper(scratch, name, script string) error {
	body, err := wrapperBody(scratch, script)
	if err != nil {
		return err
	}
	return writeScript(filepath.Join(scratch, name), body)
}

// copyListener copies a file of the wrappers folder to scratch, and returns its new path.
func copyListener(scratch, name string) (string, error) {
	data, err := wrappers.ReadFile(path.Join("wrappers", name))
	if err != nil {
		return "", err
	}
	target := filepath.Join(scratch, name)
	return target, os.WriteFile(target, data, 0o600)
}

// readCalls adds a source for the calls that a wrapper records in scratch.
func (p *Plan) readCalls(scratch string, read func(into *report.Report, call *recordedCall) error) {
	parse := func(into *report.Report, source io.Reader) error {
		folder, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		call := &recordedCall{folder: string(folder), project: p.Project}
		// A reader judges its call by the results of that call alone.
		own := newReport()
		err = read(own, call)
		into.Merge(own)
		return cmp.Or(call.err, err)
	}
	p.Sources = append(p.Sources, Source{
		Format:   report.Format{Name: filepath.Base(scratch), Parse: parse},
		Dir:      scratch,
		Glob:     "call.*/folder",
		Optional: true,
	})
}

// recordedCall is the folder in which a wrapper has recorded one call of a runner.
type recordedCall struct {
	folder  string
	project Project
	// err is the first error in reading the folder.
	err error
}

// text returns a recorded file, or "" if there is none.
func (c *recordedCall) text(name ...string) string {
	data, err := readLimited(filepath.Join(c.folder, filepath.Join(name...)))
	if c.err == nil && !errors.Is(err, fs.ErrNotExist) {
		c.err = err
	}
	return string(data)
}

// value returns a recorded file of one line.
func (c *recordedCall) value(name ...string) string { return strings.TrimSpace(c.text(name...)) }

// output returns what a program printed, without colours.
func (c *recordedCall) output(name ...string) string { return withoutColours(c.text(name...)) }

func (c *recordedCall) has(name string) bool { return len(c.matching(name)) > 0 }

// readReport adds the tests of a recorded report, each as change leaves it.
func (c *recordedCall) readReport(into *report.Report, format report.Format, name string, change func(*report.Test)) {
	first := len(into.Tests)
	into.Read(format, strings.NewReader(c.text(name)))
	for i := first; i < len(into.Tests); i++ {
		change(&into.Tests[i])
	}
}

// matching lists the names in the folder that match a pattern.
func (c *recordedCall) matching(pattern string) []string {
	names, err := fs.Glob(os.DirFS(c.folder), pattern)
	if c.err == nil {
		c.err = err
	}
	return names
}

func readLimited(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Size() > report.MaxBytes {
		return nil, report.ErrTooLarge
	}
	return os.ReadFile(name)
}

// nameOf returns the project's name for an absolute path. Any other path stays as it is.
func (p Project) nameOf(file string) string {
	roots := []string{p.Dir}
	resolved, err := filepath.EvalSymlinks(p.Dir)
	if err == nil {
		roots = append(roots, resolved)
	}
	for _, root := range roots {
		name, inside := strings.CutPrefix(file, root+string(filepath.Separator))
		if inside {
			return filepath.ToSlash(name)
		}
	}
	return file
}

// sourceText returns a file of the project. It is "" if the file cannot be read, so it serves only for hints.
func (p Project) sourceText(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.Dir, name)
	}
	data, _ := readLimited(name)
	return string(data)
}

var terminalColours = text.Pattern("\x1b(\\[[0-9;]*[A-Za-z]|\\(B)|\x0f")

func withoutColours(output string) string { return terminalColours().ReplaceAllString(output, "") }

// excerptFrom returns a bounded part of output, from the line of the first match on. It is "" without a match.
func excerptFrom(output string, start report.Pattern) string {
	const maxExcerpt = 2000
	found := start().FindStringIndex(output)
	if found == nil {
		return ""
	}
	rest := output[strings.LastIndexByte(output[:found[0]], '\n')+1:]
	return strings.ToValidUTF8(rest[:min(len(rest), maxExcerpt)], "")
}

// firstGroup returns what the first group of a pattern matches in s, or the fallback.
func firstGroup(pattern report.Pattern, s, fallback string) string {
	found := pattern().FindStringSubmatch(s)
	if found == nil {
		return fallback
	}
	return found[1]
}

// lineOf returns the line of a pattern's first match, or 0.
func lineOf(source string, pattern *regexp.Regexp) int {
	found := pattern.FindStringIndex(source)
	if found == nil {
		return 0
	}
	return 1 + strings.Count(source[:found[0]], "\n")
}

// withoutMatches takes the options that a pattern matches, with the space around them, out of some variables.
func withoutMatches(env Env, options report.Pattern, names ...string) Env {
	for _, name := range names {
		for env.Get(name) != "" && options().MatchString(env.Get(name)) {
			env = env.With(name, strings.TrimSpace(options().ReplaceAllString(env.Get(name), " ")))
		}
	}
	return env
}
