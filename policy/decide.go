package policy

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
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
	// MayUpdateBranch says that bringing upstream's commits in needs no permission.
	MayUpdateBranch bool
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
	// ReadFile and ReadMessage, if set, give the text of a file named from a folder, and of a commit's message, or "".
	ReadFile    func(dir, name string) string
	ReadMessage func(rev string) string
}

// Decision is the answer on an act.
type Decision struct {
	Action string `json:"action"` // block, warn, advise or allow
	Reason string `json:"reason"`
	Next   string `json:"next,omitempty"`
}

// Blocked reports whether the act is refused.
func (d Decision) Blocked() bool { return d.Action == block }

// The actions of a decision or a rule, from the mildest.
const (
	allow  = "allow"
	advise = "advise"
	warn   = "warn"
	block  = "block"
)

func severity(action string) int { return slices.Index([]string{allow, advise, warn, block}, action) }

// decider keeps the gravest objection to an act. Of equally grave ones, the first stands.
type decider struct {
	Situation
	decision Decision
}

func (d *decider) consider(objection Decision) {
	if objection.Action == warn && d.Settings.Strict {
		objection.Action = block
	}
	if severity(objection.Action) > severity(d.decision.Action) {
		d.decision = objection
	}
}

func (d *decider) refuse(reason, next string) {
	d.consider(Decision{Action: block, Reason: reason, Next: next})
}

// Decide says whether an act is allowed. It sees only what the act's text
// shows; the gates judge whatever was done all the same.
func Decide(act Act, in Situation) Decision {
	d := &decider{Situation: in, decision: Decision{Action: allow, Reason: "nothing objects"}}
	if act.Command == "" {
		d.judgeWrites(act.Path, act)
		return d.decision
	}
	effects, err := shell.Analyse(act.Command)
	if err != nil {
		// Another shell may accept it, so its plain words are still looked at.
		effects.Runs = append(effects.Runs, plainRuns(act.Command)...)
	}
	for _, run := range effects.Runs {
		d.judgeRun(run)
		d.judgeTrailer(newCall(run.Args), run.Dir, act.Command)
	}
	for _, written := range effects.Writes {
		d.judgeWrites(written, Act{})
	}
	for _, removed := range effects.Removes {
		d.judgeWrites(removed, Act{removes: true})
	}
	return d.decision
}

// plainRuns splits a command at the shell's separators and at spaces, with no regard for quotes.
func plainRuns(command string) []shell.Run {
	isSeparator := func(r rune) bool { return strings.ContainsRune(";&|\n(){}", r) }
	var runs []shell.Run
	for part := range strings.FieldsFuncSeq(command, isSeparator) {
		if words := strings.Fields(part); len(words) > 0 {
			runs = append(runs, shell.Run{Args: words, Dir: "."})
		}
	}
	return runs
}

func (d *decider) judgeRun(run shell.Run) {
	c := newCall(run.Args)
	if c.callsHook() {
		d.refuse("zl hook is for the runtime to call; a message that the user did not type is no consent", "ask the user")
	}
	if d.Governed && c.removesHooks() {
		d.refuse("zl's hooks stay while a workflow or a grant is in force", "ask the user to run it at their own terminal")
	}
	for _, permission := range c.permissions() {
		// What leaves the machine is held wherever it starts: another folder may be a clone of this project.
		staysLocal := permission == "commit" || permission == "dependencies" ||
			c.is("git merge", "git pull", "git rebase", "git tag")
		inAnotherProject := staysLocal && d.Elsewhere != nil && d.Elsewhere(run.Dir)
		onlyUpdates := d.MayUpdateBranch && c.updatesBranch()
		if !inAnotherProject && !onlyUpdates {
			d.needPermission(permission)
		}
	}
	asTyped := call{program: c.program, args: run.Args[1:]}
	for _, name := range slices.Sorted(maps.Keys(d.Rules)) {
		pattern := d.Rules[name].Command
		if pattern != "" && (c.matches(pattern) || asTyped.matches(pattern)) {
			d.breakRule(name)
		}
	}
}

func (d *decider) needPermission(permission string) {
	if denial := d.Denial(permission); denial != "" {
		d.refuse(denial, "the user can allow it for this workflow by sending the message: zl allow "+permission)
	}
}

func (d *decider) breakRule(name string) {
	reason := strings.TrimSuffix("project rule "+name+": "+d.Reasons[name], ": ")
	d.consider(Decision{
		Action: d.Rules[name].Action,
		Reason: text.Line(reason),
		Next:   "find another way, or ask the user to change the rule in " + RulesDir,
	})
}

// Try returns what a rule, by itself, says about one of its examples.
func (r RuleFile) Try(example Example) string {
	alone := Situation{
		Rules:  map[string]Rule{r.Name: r.Rule},
		Denial: func(string) string { return "" },
		Locate: func(name string) []string { return []string{path.Clean(name)} },
	}
	act := Act{Command: example.Command, Path: example.Path, After: example.Content}
	return Decide(act, alone).Action
}
