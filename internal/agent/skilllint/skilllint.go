// Package skilllint holds a project's own skills to the limits of the Agent Skills format, and finds their dead references.
package skilllint

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

// The format's limits, in characters, and its advice on a body's size.
const (
	longestName          = 64
	longestDescription   = 1024
	longestCompatibility = 500
	advisedLines         = 500
	advisedBytes         = 20_000 // about 5,000 tokens
)

const fileName = "SKILL.md"

// Problem is something wrong with a skill.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Advice says that the skill still works, at least in some runtimes.
	Advice bool `json:"advice"`
}

// Report lists the skills that were read, and their problems.
type Report struct {
	Skills   []string  `json:"skills"`
	Problems []Problem `json:"problems"`
}

// Lint checks the skills in or below the folders, or else in every runtime's folder, apart from zl's own.
func Lint(p *project.Project, folders []string) Report {
	if len(folders) == 0 {
		folders = runtimes.SkillFolders()
	}
	var patterns []string
	for _, folder := range folders {
		folder = strings.TrimSuffix(folder, "/"+fileName)
		patterns = append(patterns, path.Join(folder, "*.md"), path.Join(folder, "*", "*.md"))
	}
	report := Report{Skills: []string{}, Problems: []Problem{}}
	for _, file := range p.Glob(patterns) {
		isOwn := strings.HasPrefix(path.Base(path.Dir(file)), "zl-")
		if isOwn || !strings.EqualFold(path.Base(file), fileName) || slices.Contains(report.Skills, file) {
			continue
		}
		s := skill{project: p, file: file}
		s.check()
		report.Skills = append(report.Skills, file)
		report.Problems = append(report.Problems, s.problems...)
	}
	return report
}

type skill struct {
	project  *project.Project
	file     string
	problems []Problem
}

func (s *skill) fail(line int, format string, args ...any) {
	s.problems = append(s.problems, Problem{Path: s.file, Line: line, Message: fmt.Sprintf(format, args...)})
}

func (s *skill) advise(line int, format string, args ...any) {
	s.problems = append(s.problems, Problem{Path: s.file, Line: line, Message: fmt.Sprintf(format, args...), Advice: true})
}

func (s *skill) check() {
	if path.Base(s.file) != fileName {
		s.fail(1, "runtimes look for %s, in just that letter case", fileName)
	}
	data, err := s.project.Read(s.file)
	if err != nil {
		s.fail(1, "it cannot be read: %v", err)
		return
	}
	header, body, hasHeader := datafile.SplitFrontMatter(data)
	if !hasHeader {
		s.fail(1, "it does not begin with front matter between two lines of ---")
		return
	}
	s.checkHeader(header)
	if lines := strings.Count(body, "\n"); lines > advisedLines || len(body) > advisedBytes {
		s.advise(1, "its body has %s and %d bytes; keep to %d lines and about 5,000 tokens, and move the rest to references/",
			text.Count(lines, "line"), len(body), advisedLines)
	}
	s.checkReferences()
}

func (s *skill) checkHeader(header string) {
	var fields map[string]yaml.Node
	// The line break stands for the opening ---, so that the nodes' lines are the file's.
	if err := yaml.Unmarshal([]byte("\n"+strings.TrimPrefix(header, "\n")), &fields); err != nil {
		s.fail(1, "its front matter is not valid: %s", text.Line(err.Error()))
		return
	}
	s.checkText("name", fields["name"], longestName)
	s.checkText("description", fields["description"], longestDescription)
	if name := fields["name"]; name.Value != "" {
		s.checkName(name)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := fields[key]
		switch key {
		case "name", "description", "license", "allowed-tools":
		case "compatibility":
			s.checkText(key, value, longestCompatibility)
		case "metadata":
			if value.Decode(new(map[string]string)) != nil {
				s.fail(value.Line, "metadata must map keys to text")
			}
		default:
			s.advise(value.Line, "%s is no key of the format, and some runtimes reject it", key)
		}
	}
}

func (s *skill) checkText(key string, value yaml.Node, longest int) {
	if strings.TrimSpace(value.Value) == "" {
		s.fail(max(value.Line, 1), "%s must be given, as text", key)
	}
	if length := utf8.RuneCountInString(value.Value); length > longest {
		s.fail(value.Line, "%s has %d characters, and the limit is %d", key, length, longest)
	}
}

func (s *skill) checkName(name yaml.Node) {
	isForbidden := func(r rune) bool {
		return unicode.IsUpper(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
	}
	if strings.ContainsFunc(name.Value, isForbidden) || slices.Contains(strings.Split(name.Value, "-"), "") {
		s.fail(name.Line, "name may hold only lowercase letters and digits, with single hyphens between them")
	}
	if folder := path.Base(path.Dir(s.file)); name.Value != folder {
		s.fail(name.Line, "name is %q, and its folder is %q", name.Value, folder)
	}
}

var (
	inlineCode = text.Pattern("`[^`]*`")
	// These capture a link's target, and a file in one of a skill's own folders.
	link        = text.Pattern(`(?:\]\(|^\[[^\]^]+\]:\s*)(<[^>]+>|[^\s)]+)`)
	bundledFile = text.Pattern("(?:^|[\\s`(\"'])(?:\\./)?((?:scripts|references|assets)/[\\w./-]*\\.\\w+)")
)

func (s *skill) checkReferences() {
	lines, _ := docs.Read(s.project, s.file) // it has just been read
	for _, line := range lines {
		matches := bundledFile().FindAllStringSubmatch(line.Text, -1)
		if !line.Sample {
			matches = append(matches, link().FindAllStringSubmatch(inlineCode().ReplaceAllString(line.Text, ""), -1)...)
		}
		var dead []string
		for _, groups := range matches {
			if target := s.deadTarget(groups[1]); target != "" && !slices.Contains(dead, target) {
				dead = append(dead, target)
				s.fail(line.Number, "%s does not exist", target)
			}
		}
	}
}

// deadTarget returns the file that a reference names, if that is neither beside the skill nor in the project.
func (s *skill) deadTarget(reference string) string {
	target, err := url.Parse(strings.Trim(reference, "<>"))
	if err != nil || target.Scheme != "" || target.Host != "" || target.Path == "" || strings.ContainsAny(target.Path, "${~") {
		return ""
	}
	beside := path.Join(path.Dir(s.file), target.Path)
	if s.project.Store.Exists(beside) || s.project.Store.Exists(strings.TrimPrefix(path.Clean(target.Path), "/")) {
		return ""
	}
	return path.Clean(target.Path)
}
