package checkform

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/shell"
)

// makefile is as much of a Makefile and its includes as can be read without running make. Both arms of a condition count.
type makefile struct {
	rules     []*rule
	variables map[string]string
	// others holds, by file, the lines that are in no rule for a named target.
	others []part
	// expansions counts the variables that were replaced, to bound the work.
	expansions int
}

type rule struct {
	file, head    string
	targets       []string
	prerequisites []string
	recipe        []string
}

var (
	assignment = text.Pattern(`^(?:(?:export|override)\s+)*([\w.-]+)\s*([:?+!]*)=\s*(.*)$`)
	reference  = text.Pattern(`\$\$|\$[({][\w.-]+[)}]`)
)

// makefileNames lists the files that make looks for. The first that is there hides the others.
var makefileNames = []string{"GNUmakefile", "makefile", "Makefile"}

// make reads a call of make.
func (r *reader) make(dir string, args []string) form {
	home := dir
	names := makefileNames
	call := []string{"make"}
	for i, arg := range args[:max(len(args)-1, 0)] {
		switch arg {
		case "-C":
			home = path.Join(home, args[i+1])
		case "-f":
			names = []string{args[i+1]}
			call = append(call, arg, args[i+1])
		}
	}
	m := &makefile{variables: map[string]string{"MAKE": "make"}}
	for _, name := range names {
		if len(m.rules) == 0 {
			m.read(r.version, home, path.Join(home, name), 0)
		}
	}
	var goals []string
	for _, operand := range shell.Operands(args, "-C", "-f") {
		if name, value, assigns := strings.Cut(operand, "="); assigns {
			m.variables[name] = value
			call = append(call, operand)
		} else {
			goals = append(goals, operand)
		}
	}
	if len(goals) == 0 {
		goals = m.defaultGoal()
	}
	run := makeRun{reader: r, makefile: m, home: home, call: shell.Join(call), done: map[string]bool{}}
	f := r.sequence(run.targets(goals))
	f.command = inShell(enter(dir, home) + f.command)
	for _, others := range m.others {
		others.mixed = r.hasTests
		f.parts = append(f.parts, others)
	}
	return f
}

func (m *makefile) read(version Version, home, name string, depth int) {
	source := strings.ReplaceAll(strings.ReplaceAll(version(name), "\r\n", "\n"), "\\\n", " ")
	var current *rule
	var others strings.Builder
	for line := range strings.Lines(withoutComments(source)) {
		words := strings.Fields(line)
		head, rest, isRule := strings.Cut(strings.TrimSpace(line), ":")
		switch found := assignment().FindStringSubmatch(strings.TrimSpace(line)); {
		case line[0] == '\t' && current != nil:
			current.recipe = append(current.recipe, strings.TrimSpace(line))
			if !current.isPattern() {
				continue
			}
		case found != nil:
			m.assign(found[1], found[2], found[3])
		case strings.HasSuffix(words[0], "include") && depth < maxDepth:
			for _, included := range strings.Fields(m.expand(strings.Join(words[1:], " "), 0)) {
				m.read(version, home, path.Join(home, included), depth+1)
			}
		case isRule:
			current = m.addRule(name, head, rest)
			if !current.isPattern() {
				continue
			}
		}
		others.WriteString(line)
	}
	m.others = append(m.others, part{file: name, text: others.String()})
}

func (m *makefile) assign(name, operator, value string) {
	value, _, _ = strings.Cut(value, " #")
	old, isSet := m.variables[name]
	switch {
	case operator == "+":
		m.variables[name] = old + " " + value
	case operator != "?" || !isSet:
		m.variables[name] = value
	}
}

func (m *makefile) addRule(file, head, rest string) *rule {
	rest, _, _ = strings.Cut(strings.TrimPrefix(rest, ":"), "#")
	prerequisites, recipe, hasRecipe := strings.Cut(rest, ";")
	added := &rule{
		file:          file,
		head:          strings.TrimSpace(head + ":" + prerequisites),
		targets:       strings.Fields(m.expand(head, 0)),
		prerequisites: strings.Fields(m.expand(prerequisites, 0)),
	}
	if hasRecipe {
		added.recipe = []string{strings.TrimSpace(recipe)}
	}
	m.rules = append(m.rules, added)
	return added
}

// isPattern recognises a rule that may apply to any target.
func (r *rule) isPattern() bool {
	targets := strings.Join(r.targets, " ")
	return strings.ContainsAny(targets, "%$") || strings.HasPrefix(targets, ".") && targets != ".PHONY"
}

func (m *makefile) defaultGoal() []string {
	if goal := m.variables[".DEFAULT_GOAL"]; goal != "" {
		return []string{goal}
	}
	for _, rule := range m.rules {
		if len(rule.targets) > 0 && !rule.isPattern() && rule.targets[0] != ".PHONY" {
			return rule.targets[:1]
		}
	}
	return nil
}

// expand replaces plain variables. One that the file does not set is left to the shell.
func (m *makefile) expand(source string, depth int) string {
	const longest = 1 << 16
	room := longest
	return reference().ReplaceAllStringFunc(source, func(found string) string {
		if found == "$$" {
			return "$"
		}
		name := found[2 : len(found)-1]
		value, isSet := m.variables[name]
		m.expansions++
		if !isSet || depth == maxDepth || room < 0 || m.expansions > longest {
			return "${" + name + "}"
		}
		value = m.expand(value, depth+1)
		room -= len(value)
		return value
	})
}

// makeRun follows the targets of one call of make.
type makeRun struct {
	*reader
	makefile *makefile
	home     string
	// call starts make in home with the options of the original call.
	call string
	done map[string]bool
}

func (run makeRun) targets(names []string) []form {
	var forms []form
	for _, name := range names {
		if !run.done[name] {
			run.done[name] = true
			forms = append(forms, run.target(name))
		}
	}
	return forms
}

func (run makeRun) target(name string) form {
	var forms []form
	var parts []part
	for _, rule := range run.makefile.rules {
		if !slices.Contains(rule.targets, name) {
			continue
		}
		forms = append(forms, run.targets(rule.prerequisites)...)
		text := rule.head + "\n"
		for _, line := range rule.recipe {
			line = run.makefile.expand(line, 0)
			text += "\t" + line + "\n"
			forms = append(forms, run.recipeLine(line))
		}
		parts = append(parts, part{file: rule.file, text: text})
	}
	f := run.sequence(forms)
	for _, p := range parts {
		run.addPart(&f, p.file, p.text, isNamedStatic(name))
	}
	if !f.tests {
		f.command = run.call + " " + shell.Quote(name)
	}
	return f
}

func (run makeRun) recipeLine(line string) form {
	command := strings.TrimLeft(line, "@+- ")
	f := run.script(run.home, strings.ReplaceAll(command, "$(shell ", "$("))
	f.command = inShell(f.command)
	if strings.Contains(line[:len(line)-len(command)], "-") {
		f.command = inShell(f.command + " || :")
	}
	return f
}
