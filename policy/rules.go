package policy

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// RulesDir holds the project's rules, one Markdown file each.
const RulesDir = planning.Dir + "/rules"

// Rule is the part of a project rule that decides.
type Rule struct {
	Action  string   `json:"action"` // block, warn or advise
	Paths   []string `json:"paths,omitempty"`
	Command string   `json:"command,omitempty"` // a regular expression over one program call
	Pattern string   `json:"pattern,omitempty"` // a regular expression over one added line
}

// RuleFile is a rule as it was written.
type RuleFile struct {
	Rule
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Examples    []Example `json:"examples"`
	File        string    `json:"-"`
	Text        string    `json:"-"`
}

// Example is an act, with what its rule should say about it.
type Example struct {
	Command string `json:"command"`
	Path    string `json:"path"`
	Content string `json:"content"`
	Expect  string `json:"expect"`
}

// ReadRules reads the rule files among names. One broken rule is an error for all.
func ReadRules(names []string, read func(name string) ([]byte, error)) ([]RuleFile, error) {
	var rules []RuleFile
	for _, name := range names {
		base := strings.ToLower(path.Base(name))
		if path.Ext(base) != ".md" {
			continue
		}
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		isPlainReadme := base == "readme.md" && !strings.HasPrefix(text.Decode(data), "---")
		if isPlainReadme {
			continue
		}
		rule, err := parseRule(name, data)
		if err != nil {
			return nil, err
		}
		if twin := slices.IndexFunc(rules, func(r RuleFile) bool { return r.Name == rule.Name }); twin >= 0 {
			return nil, fault.Failed("invalid_file", "%s:1: the name %q is also used by %s", name, rule.Name, rules[twin].File).
				Then("rename one of the two rules")
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func parseRule(name string, data []byte) (RuleFile, error) {
	file, body, err := datafile.FrontMatter(name, data)
	if err != nil {
		return RuleFile{}, err
	}
	rule := RuleFile{File: name}
	if err := file.Decode("rule", &rule); err != nil {
		return RuleFile{}, err
	}
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	rule.Name = cmp.Or(text.Line(rule.Name), stem)
	rule.Text = strings.TrimSpace(body)
	if err := rule.validate(file); err != nil {
		return RuleFile{}, err
	}
	return rule, nil
}

// validate checks what the schema cannot, and names the line of file that is wrong.
func (r RuleFile) validate(file *datafile.File) error {
	if _, err := regexp.Compile(r.Command); err != nil {
		return file.Invalid([]string{"command"}, "%v", err)
	}
	if _, err := regexp.Compile(r.Pattern); err != nil {
		return file.Invalid([]string{"pattern"}, "%v", err)
	}
	for i, pattern := range r.Paths {
		if !glob.Valid(pattern) {
			return file.Invalid([]string{"paths", strconv.Itoa(i)}, "%q is not a valid pattern inside the project", pattern)
		}
	}
	for i, example := range r.Examples {
		if (example.Command == "") == (example.Path == "") {
			return file.Invalid([]string{"examples", strconv.Itoa(i)}, "give either a command or a path")
		}
	}
	aboutCommands := r.Command != ""
	aboutFiles := r.Pattern != "" || len(r.Paths) > 0
	if aboutCommands && aboutFiles {
		return file.Invalid([]string{"command"}, "a rule is about commands or about files; put paths and pattern in a rule of their own")
	}
	if r.Action != advise && !aboutCommands && !aboutFiles {
		return file.Invalid([]string{"action"}, "a rule that can %s needs paths, a command or a pattern", r.Action)
	}
	return nil
}

// Blocks reports whether breaking the rule is refused, and not just remarked on.
func (r Rule) Blocks() bool { return r.Action == block }

// Covers reports whether the rule is about the file at name.
func (r Rule) Covers(name string) bool {
	return r.Command == "" && (len(r.Paths) == 0 || glob.Match(r.Paths, name))
}

// Lines returns the added lines that break the rule's pattern. If the pattern does not compile, all do.
func (r Rule) Lines(edits text.Edits) []int {
	pattern, err := regexp.Compile(r.Pattern)
	var lines []int
	for _, edit := range edits {
		if edit.Op == '+' && (err != nil || pattern.MatchString(edit.Text)) {
			lines = append(lines, edit.New)
		}
	}
	return lines
}

// Summary is the rule's description or, failing that, the start of its text.
func (r RuleFile) Summary() string {
	return text.Clip(text.Line(cmp.Or(r.Description, r.Text)), 300)
}
