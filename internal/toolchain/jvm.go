package toolchain

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/toolchain/report"
)

// jvmTool is a build tool that a project may also start through a launcher script of its own.
type jvmTool struct {
	script   string
	program  string
	launcher string
}

// wrapJVM wraps the tool. A launcher behind make or a script is not found through PATH, so the java that it starts is wrapped.
func (p *Plan) wrapJVM(scratch string, tool jvmTool) error {
	named := slices.ContainsFunc(p.Calls(), func(call shell.Call) bool { return isProgram(call.Args(), tool.launcher) })
	if err := p.wrap(scratch, tool.script, tool.program, tool.launcher); err != nil {
		return err
	}
	if named || !mentions(p.Project.Dir, p.Command, tool.launcher) {
		return nil
	}
	return p.wrapJava()
}

func (p *Plan) wrapJava() error {
	scratch := filepath.Join(p.TempDir, "java")
	home := filepath.Join(scratch, "java-home")
	realHome := p.Env.Get("JAVA_HOME")
	_, err := os.Stat(scratch)
	if err == nil || realHome == "" && !p.isInstalled("java") {
		return nil
	}
	body, err := wrapperBody(scratch, "java.sh")
	if err != nil {
		return err
	}
	for _, dir := range []string{scratch, home} {
		if err := writeShim(filepath.Join(dir, "bin"), "java", body); err != nil {
			return err
		}
	}
	if p.Env.Get("JAVACMD") == "" {
		p.Env = p.Env.With("JAVACMD", filepath.Join(home, "bin", "java"))
	}
	if realHome == "" {
		p.Env = p.Env.Prepend("PATH", filepath.Join(scratch, "bin"))
		return nil
	}
	p.Env = p.Env.With("JAVA_HOME", home).With("ZL_JAVA_HOME", realHome)
	return linkJavaHome(realHome, home)
}

// linkJavaHome gives the stand-in everything else of the real folder, for the other programs that look there.
func linkJavaHome(realHome, home string) error {
	for _, folder := range []string{".", "bin"} {
		entries, _ := os.ReadDir(filepath.Join(realHome, folder)) // the launcher will name the fault
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			err := os.Symlink(filepath.Join(realHome, name), filepath.Join(home, name))
			if err != nil && !os.IsExist(err) {
				return fmt.Errorf("linking JAVA_HOME: %w", err)
			}
		}
	}
	return nil
}

// jvmSources finds the file and line of a test, which the reports of Maven and Gradle do not give.
type jvmSources struct {
	project Project
	// byStem lists the project's sources, and roots the folders at which the packages of its tests start.
	byStem map[string][]string
	roots  []string
	texts  map[string]string
}

func jvmExtensions() []string { return []string{".java", ".kt", ".scala", ".groovy"} }

var jvmTestRoot = text.Pattern(`^(.*/)?src/\w*[tT]est\w*/(java|kotlin|scala|groovy)/`)

func newJVMSources(project Project) *jvmSources {
	sources := &jvmSources{project: project, byStem: map[string][]string{}, roots: []string{"src/test/java/"}, texts: map[string]string{}}
	for _, file := range project.Files {
		if slices.Contains(jvmExtensions(), path.Ext(file.Path)) {
			stem := stemOf(file.Path)
			sources.byStem[stem] = append(sources.byStem[stem], file.Path)
			sources.roots = union(sources.roots, []string{jvmTestRoot().FindString(file.Path)})
		}
	}
	return sources
}

// place gives a test the line at which it failed, or else that of its method.
func (s *jvmSources) place(test *report.Test) {
	class := strings.TrimSuffix(test.ID, "."+test.Name)
	class, _, _ = strings.Cut(class, "$")
	file := s.fileOf(strings.ReplaceAll(class, ".", "/"))
	if file == "" {
		return
	}
	test.File = file
	_, afterFrame, failedHere := strings.Cut(test.Message, "("+path.Base(file)+":")
	if failedHere {
		number, _, _ := strings.Cut(afterFrame, ")")
		test.Line, _ = strconv.Atoi(number)
		return
	}
	method, _, _ := strings.Cut(strings.NewReplacer("[", "(", "{", "(").Replace(test.Name), "(")
	if s.texts[file] == "" {
		s.texts[file] = s.project.sourceText(file)
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(method, ""))
	test.Line = lineOf(s.texts[file], regexp.MustCompile("(void|fun|def) +[`\"]?"+quoted+"[`\"]? *\\("))
}

func (s *jvmSources) fileOf(classPath string) string {
	namesakes := s.byStem[path.Base(classPath)]
	for _, name := range namesakes {
		if strings.HasSuffix("/"+strings.TrimSuffix(name, path.Ext(name)), "/"+classPath) {
			return name
		}
	}
	// A replay has files that the working tree has lost.
	for _, root := range s.roots {
		for _, extension := range jvmExtensions() {
			_, err := os.Stat(filepath.Join(s.project.Dir, root+classPath+extension))
			if err == nil {
				return root + classPath + extension
			}
		}
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return ""
}
