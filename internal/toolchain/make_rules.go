package toolchain

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// makeRules is what can be told of a Makefile without running it. make -n would not do, since it executes some lines.
type makeRules struct {
	dir       string
	variables map[string]string
	rules     map[string]*makeRule
	first     string
	// unsure says that the file may give its recipes a meaning that their text does not show.
	unsure bool
}

type makeRule struct {
	needs  []string
	recipe []string
}

// makeRecipe is what one call of make would run.
type makeRecipe struct {
	// Dir is relative to the folder of the call.
	Dir   string
	Lines []string
	// Exact says that running the lines one after the other does just what make would do.
	Exact bool
}

var (
	makeAssignment = text.Pattern(`^(?:override\s+|export\s+)?([\w.-]+)\s*(\?|\+|!|:{0,3})=\s*(.*)$`)
	makeRuleLine   = text.Pattern(`^([^:=#]+)::?([^;]*)(?:;(.*))?$`)
	makeReference  = text.Pattern(`\$(\$|\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|.)`)
	makeLineBreak  = text.Pattern(`\\\n\s*`)
)

// recipeOf returns no lines if the step is no call of make, or its Makefile cannot be read.
func recipeOf(root string, step Step) makeRecipe {
	if step.program() != "make" && step.program() != "gmake" {
		return makeRecipe{}
	}
	call := parseMakeCall(step.Args[1:])
	rules := &makeRules{
		dir:       filepath.Join(root, step.Dir, call.dir),
		variables: map[string]string{"MAKE": "make"},
		rules:     map[string]*makeRule{},
		unsure:    call.unsure,
	}
	for _, name := range call.files {
		if source := readText(rules.dir, name); source != "" {
			rules.read(source, 0)
			break
		}
	}
	for _, assignment := range call.assignments {
		name, value, _ := strings.Cut(assignment, "=")
		rules.variables[name] = value
	}
	if len(call.goals) == 0 {
		call.goals = []string{cmp.Or(rules.variables[".DEFAULT_GOAL"], rules.first)}
	}
	lines := rules.linesOf(call.goals, map[string]bool{})
	return makeRecipe{Dir: call.dir, Lines: lines, Exact: !rules.unsure}
}

type makeCall struct {
	dir         string
	files       []string
	goals       []string
	assignments []string
	unsure      bool
}

func parseMakeCall(args []string) makeCall {
	call := makeCall{dir: ".", files: []string{"GNUmakefile", "makefile", "Makefile"}}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		hasValue := i+1 < len(args)
		switch {
		case arg == "-C" && hasValue:
			i++
			call.dir = path.Join(call.dir, args[i])
		case arg == "-f" && hasValue:
			i++
			call.files = []string{args[i]}
		case strings.HasPrefix(arg, "-"):
			call.unsure = call.unsure || !slices.Contains([]string{"-s", "--silent", "--no-print-directory"}, arg)
		case strings.Contains(arg, "="):
			call.assignments = append(call.assignments, arg)
			call.unsure = true // make also exports it
		default:
			call.goals = append(call.goals, arg)
		}
	}
	return call
}

func (m *makeRules) read(source string, depth int) {
	source = makeLineBreak().ReplaceAllString(strings.ReplaceAll(source, "\r\n", "\n"), " ")
	var open []*makeRule
	for line := range strings.SplitSeq(source, "\n") {
		if command, isRecipe := strings.CutPrefix(line, "\t"); isRecipe {
			for _, rule := range open {
				rule.recipe = append(rule.recipe, command)
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if found := makeAssignment().FindStringSubmatch(line); found != nil {
			m.unsure = m.unsure || strings.HasPrefix(line, "export")
			m.assign(found[1], found[2], found[3])
		} else if found := makeRuleLine().FindStringSubmatch(line); found != nil {
			open = m.addRule(found[1], found[2], found[3])
		} else {
			m.readDirective(line, depth)
		}
	}
}

// readDirective follows an include. Both branches of a condition are read.
func (m *makeRules) readDirective(line string, depth int) {
	m.unsure = true
	words := strings.Fields(m.expand(line, 0))
	if len(words) == 0 || !strings.HasSuffix(words[0], "include") || depth == maxScriptDepth {
		return
	}
	for _, name := range words[1:] {
		m.read(readText(m.dir, name), depth+1)
	}
}

func (m *makeRules) assign(name, operator, value string) {
	_, isSet := m.variables[name]
	_, inherited := os.LookupEnv(name)
	// make passes on the new value of a variable that it inherited.
	m.unsure = m.unsure || inherited || slices.Contains([]string{"SHELL", ".SHELLFLAGS", "MAKEFLAGS", "GOFLAGS", "PYTHONPATH"}, name)
	switch {
	case operator == "?" && isSet:
	case operator == "+":
		m.variables[name] += " " + value
	case operator == "!":
		m.variables[name] = "$(shell " + value + ")"
	default:
		m.variables[name] = value
	}
}

func (m *makeRules) addRule(targets, needs, command string) []*makeRule {
	if strings.Contains(needs, "=") {
		m.unsure = true // a variable for these targets alone
		return nil
	}
	var added []*makeRule
	for _, target := range strings.Fields(m.expand(targets, 0)) {
		m.unsure = m.unsure || slices.Contains([]string{".ONESHELL", ".EXPORT_ALL_VARIABLES", ".IGNORE"}, target)
		if m.first == "" && !strings.HasPrefix(target, ".") && !strings.Contains(target, "%") {
			m.first = target
		}
		rule := cmp.Or(m.rules[target], &makeRule{})
		rule.needs = append(rule.needs, needs)
		if command != "" {
			rule.recipe = append(rule.recipe, command)
		}
		m.rules[target] = rule
		added = append(added, rule)
	}
	return added
}

// linesOf lists the recipes of the targets, each after those of its prerequisites.
func (m *makeRules) linesOf(targets []string, made map[string]bool) []string {
	var lines []string
	for _, target := range targets {
		rule := m.rules[target]
		if rule == nil {
			m.unsure = true
			rule = m.patternRuleFor(target)
		}
		if rule == nil {
			continue
		}
		if made[target] {
			continue
		}
		made[target] = true
		m.unsure = m.unsure || strings.ContainsAny(target, "./") // a file, which may be up to date
		needs := strings.Fields(m.expand(strings.Join(rule.needs, " "), 0))
		lines = append(lines, m.linesOf(needs, made)...)
		for _, line := range rule.recipe {
			line = m.expand(line, 0)
			command := strings.TrimLeft(line, "@+- \t")
			ignoresFailure := strings.Contains(strings.TrimSuffix(line, command), "-")
			m.unsure = m.unsure || ignoresFailure
			if command != "" && !strings.HasPrefix(command, "#") {
				lines = append(lines, command)
			}
		}
	}
	return lines
}

// patternRuleFor returns the recipe of a rule such as test-% that makes the target, or nil.
func (m *makeRules) patternRuleFor(target string) *makeRule {
	for _, pattern := range slices.Sorted(maps.Keys(m.rules)) {
		prefix, suffix, isPattern := strings.Cut(pattern, "%")
		if isPattern && prefix+suffix != "" && strings.HasPrefix(target, prefix) && strings.HasSuffix(target, suffix) {
			return &makeRule{recipe: m.rules[pattern].recipe}
		}
	}
	return nil
}

// expand fills in plain variables. A function or an automatic variable becomes a word that only make could know.
func (m *makeRules) expand(source string, depth int) string {
	return makeReference().ReplaceAllStringFunc(source, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		name := strings.Trim(reference[1:], "(){}")
		value, isSet := m.variables[name]
		if isSet && depth < maxScriptDepth {
			return m.expand(value, depth+1)
		}
		isPlainName := len(reference) > 2 && !strings.ContainsAny(name, " :$")
		if _, inherited := os.LookupEnv(name); isPlainName && !isSet && !inherited && name != "CURDIR" {
			return ""
		}
		m.unsure = true
		return "${unknown}"
	})
}
