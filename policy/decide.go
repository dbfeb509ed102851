package policy

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

// Act is a shell command or a write that an agent is about to carry out.
type Act struct {
	Command string
	Path    string
	// Before and After are the text that a write replaces and the text it puts
	// there: the whole file if Whole is set, and otherwise a part.
	Before, After string
	Whole         bool

	removes bool
}

// Origin is how a path stood when the work began.
type Origin int

// A path was Uncommitted if it held something that git cannot bring back.
const (
	Uncommitted Origin = iota
	Committed
	Absent
)

// Situation is what an act is judged in.
type Situation struct {
	Settings planning.Policy
	Rules    map[string]Rule
	// Reasons holds each rule's own words, by its name.
	Reasons map[string]string
	Bounds  Bounds
	// Governed says that a workflow or a grant is in force.
	Governed bool
	// Widen says how the user can widen the bounds.
	Widen string
	// Denial says why a permission is withheld, or returns "".
	Denial func(permission string) string
	// Locate turns the path of an act into project paths: none if it lies outside, several if it is a pattern.
	Locate func(name string) []string
	// Elsewhere, if set, reports whether a folder is surely outside the project's repository.
	Elsewhere func(dir string) bool
	// Exempt reports whether a change to a path would be no part of the change, as with an ignored file.
	Exempt func(name string) bool
	// Origin is asked only about a path that is out of bounds.
	Origin func(name string) Origin
}

// Decision is the answer on an act.
type Decision struct {
	Action string `json:"action"` // block, warn, advise or allow
	Reason string `json:"reason"`
	Next   string `json:"next,omitempty"`
}

// Blocked reports whether the act is refused.
func (d Decision) Blocked() bool { return d.Action == block }

const allow = "allow"

// Decide says whether an act is allowed. It sees only what the act's text
// shows; the gates judge whatever was done all the same.
func Decide(act Act, in Situation) Decision {
	decision := Decision{Action: allow, Reason: "nothing objects"}
	consider := func(d Decision) {
		order := []string{allow, advise, "warn", block}
		if d.Action == "warn" && in.Settings.Strict {
			d.Action = block
		}
		if slices.Index(order, d.Action) > slices.Index(order, decision.Action) {
			decision = d
		}
	}
	if act.Command == "" {
		for _, name := range in.Locate(act.Path) {
			in.write(name, act, consider)
		}
		return decision
	}
	effects, err := shell.Analyse(act.Command)
	if err != nil {
		// Another shell may accept it, so its plain words are still looked at.
		for part := range strings.FieldsFuncSeq(act.Command, func(r rune) bool { return strings.ContainsRune(";&|\n(){}", r) }) {
			if words := strings.Fields(part); len(words) > 0 {
				effects.Runs = append(effects.Runs, shell.Run{Args: words, Dir: "."})
			}
		}
	}
	for _, run := range effects.Runs {
		in.run(run, consider)
	}
	for _, written := range effects.Writes {
		for _, name := range in.Locate(written) {
			in.write(name, Act{}, consider)
		}
	}
	for _, removed := range effects.Removes {
		for _, name := range in.Locate(removed) {
			in.write(name, Act{removes: true}, consider)
		}
	}
	return decision
}

func (in Situation) run(run shell.Run, consider func(Decision)) {
	c := newCall(run.Args)
	if c.is("zl hook", "zl-hook", "zhulong hook") && !c.has("--help") {
		consider(Decision{block, "zl hook is for the runtime to call; a message that the user did not type is no consent", "ask the user"})
	}
	if in.Governed && c.is("zl runtime uninstall", "zl runtime-uninstall", "zl-runtime-uninstall", "zl git-hooks uninstall") && !c.has("--help", "--dry-run") {
		consider(Decision{block, "zl's hooks stay while a workflow or a grant is in force", "ask the user to run it at their own terminal"})
	}
	for _, permission := range c.permissions() {
		// What leaves the machine is held wherever it starts: another folder may be a clone of this project.
		local := permission == "commit" || permission == "dependencies" || c.is("git merge", "git pull", "git rebase", "git tag")
		if !local || in.Elsewhere == nil || !in.Elsewhere(run.Dir) {
			in.permit(permission, consider)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Rules)) {
		if pattern := in.Rules[name].Command; pattern != "" && (c.matches(pattern) || (call{c.program, run.Args[1:]}).matches(pattern)) {
			consider(in.broken(name))
		}
	}
}

// matches looks for a rule's pattern in the call. A match may not begin inside
// quoted prose, such as a commit message, or in what echo prints.
func (c call) matches(pattern string) bool {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return true
	}
	for _, match := range compiled.FindAllStringIndex(c.String(), -1) {
		rest, inProse := match[0]-len(c.program), false
		for i := 0; rest > 0 && i < len(c.args); i++ {
			rest -= 1 + len(c.args[i])
			inProse = c.is("echo", "printf") || c.is("git commit", "git tag", "grep", "rg", "zl", "gh") && strings.Contains(c.args[i], " ")
		}
		if !inProse {
			return true
		}
	}
	return false
}

func (in Situation) permit(permission string, consider func(Decision)) {
	if denial := in.Denial(permission); denial != "" {
		consider(Decision{block, denial, "the user can allow it for this workflow by sending the message: zl allow " + permission})
	}
}

func (in Situation) broken(rule string) Decision {
	reason := strings.TrimSuffix("project rule "+rule+": "+in.Reasons[rule], ": ")
	return Decision{in.Rules[rule].Action, text.Line(reason), "find another way, or ask the user to change the rule in " + RulesDir}
}

func (in Situation) write(name string, act Act, consider func(Decision)) {
	if isRecord(name) {
		consider(Decision{block, name + " is one of zl's records, which only zl writes", "use zl's commands; zl next names the one that is due"})
		return
	}
	for _, ruleName := range slices.Sorted(maps.Keys(in.Rules)) {
		rule := in.Rules[ruleName]
		if rule.Covers(name) && (rule.Pattern == "" || layout.Content(name) && len(rule.Lines(text.Compare(act.Before+"\n", act.After+"\n"))) > 0) {
			consider(in.broken(ruleName))
		}
	}
	if !layout.Content(name) || name == planning.ManifestFile || layout.Artefact(name) || layout.Artefact(name+"/*") {
		return
	}
	// The path of a shell command may be a folder, which is in bounds if its files would be.
	if why := in.Bounds.Refusal(in.Settings, name); why != "" && (act.Path != "" || in.Bounds.Refusal(in.Settings, name+"/*") != "") && !in.Exempt(name) {
		switch origin, refusal := in.Origin(name), name+" may not change: "+why; {
		case origin == Committed:
			consider(Decision{block, refusal, "to undo a change to it: git restore " + shell.Quote(name) + "; otherwise, " + in.Widen})
		case origin != Absent || !act.removes: // removing what the work added undoes a change
			consider(Decision{block, refusal, in.Widen})
		}
	}
	if act.Whole && deps.Changed(name, []byte(act.Before), []byte(act.After)) {
		in.permit("dependencies", consider)
	}
}

// isRecord also holds for the folders that records are in, since removing one removes them.
func isRecord(name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	switch {
	case parts[0] != planning.Dir:
		return false
	case len(parts) == 1 || parts[1] == "local" || parts[1] == "evidence":
		return true
	case parts[1] == "policies":
		return len(parts) == 2 || parts[2] == "policy_lock.json" || parts[2] == "allowed_signers"
	case parts[1] != "workflows" && parts[1] != "goals":
		return false
	case len(parts) == 3: // a contract file, or a ledger's folder
		return parts[1] == "workflows" || !slices.Contains([]string{".json", ".yml", ".yaml", ".md"}, path.Ext(name))
	}
	return len(parts) == 2 || slices.Contains([]string{"events.jsonl", "workflow_state.json", "authorization.json"}, parts[3])
}

// Try returns what a rule, by itself, says about one of its examples.
func (r RuleFile) Try(example Example) string {
	in := Situation{Rules: map[string]Rule{r.Name: r.Rule}, Denial: func(string) string { return "" },
		Locate: func(name string) []string { return []string{path.Clean(name)} }}
	return Decide(Act{Command: example.Command, Path: example.Path, After: example.Content}, in).Action
}
