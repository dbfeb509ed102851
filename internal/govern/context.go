package govern

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/design"
	"github.com/zl/zl/internal/briefing/memory"
	codemap "github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/docs/prose"
	"github.com/zl/zl/internal/docs/search"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/taskplan"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// situation is what a context is gathered for.
type situation struct {
	// work is the active workflow, work that is only proposed, or nil. judged is set for the first.
	work   *workflow.State
	judged *Judgement
	files  git.Tree
	// request and paths decide what is relevant.
	request string
	paths   []string
	design  string
}

func situationOf(j *Judgement) situation {
	return situation{work: &j.Workflow.State, judged: j, files: j.view.worktree.Files, request: j.Workflow.Request}
}

// Context gathers what an agent should know, for a request or else for the active workflow's.
func (p *Project) Context(ctx context.Context, request string) ([]briefing.Section, error) {
	w, err := p.Active()
	if err != nil {
		return nil, err
	}
	var worktree git.Worktree
	if w != nil || request != "" {
		if worktree, err = p.Scan(ctx); err != nil {
			return nil, err
		}
	}
	s := situation{files: worktree.Files}
	if w != nil {
		j, err := p.judge(ctx, w, worktree)
		if err != nil {
			return nil, err
		}
		s = situationOf(j)
		_, s.design, _ = strings.Cut(p.ReadText(w.Dir()+"/"+designFile), "\n\n")
	}
	s.request = cmp.Or(request, s.request)
	return p.sections(ctx, s), nil
}

// How long a section stays when the budget is tight.
const (
	rankState = briefing.Binding + 1 + iota
	rankGuidance
	rankRelevant
	rankBackground
)

func bullets(lines []string) (items []string) {
	for _, line := range lines {
		items = append(items, "- "+line)
	}
	return items
}

// sections puts what changes least first, so that a prompt cache holds as long as it can.
func (p *Project) sections(ctx context.Context, s situation) []briefing.Section {
	seeds, impact := p.likelyImpact(ctx, s)
	if s.paths = seeds; s.work != nil {
		s.paths = slices.Concat(seeds, s.work.Allow)
	}
	if j := s.judged; j != nil {
		s.paths = append(s.paths, s.work.Bounds(j.Facts.Grant).Contract...)
		for _, task := range j.Tasks.Board {
			s.paths = append(s.paths, task.Files...)
		}
	}
	topic := search.TopicOf(s.request)
	blocking, advice := p.rulesFor(s, topic)
	steps, instructions := p.stepsFor(s.work)
	pieces := func(markdown string) []string {
		return slices.DeleteFunc([]string{strings.TrimSpace(markdown)}, func(piece string) bool { return piece == "" })
	}
	return []briefing.Section{
		{Title: "Blocking rules", Items: bullets(blocking), Rank: briefing.Binding},
		{Title: "Advice", Items: bullets(advice), Rank: rankGuidance, Rest: policy.RulesDir},
		{Title: "Project skills", Items: bullets(p.ownSkills(topic)), Rank: rankRelevant, Rest: "their SKILL.md files"},
		{Title: "This project's instructions", Items: pieces(instructions), Rank: rankGuidance, Rest: planning.Dir + "/skills"},
		{Title: "Steps", Items: bullets(steps), Rank: rankRelevant, Rest: "zl next"},
		{Title: "Workflow", Items: bullets(p.stateLines(s)), Rank: rankState, Rest: "zl status"},
		{Title: "Tasks", Items: bullets(taskLines(s.judged)), Rank: rankGuidance, Rest: "zl plan show"},
		{Title: design.Heading, Items: pieces(s.design), Rank: rankGuidance, Rest: designFile},
		{Title: "Passages", Items: bullets(p.passages(ctx, s.request, topic)), Rank: rankRelevant, Rest: "zl docs query WORDS"},
		{Title: "Impact", Items: bullets(impact), Rank: rankRelevant, Rest: "zl graph impact"},
		{Title: "Memories", Items: bullets(p.memoriesFor(ctx, s, topic)), Rank: rankRelevant, Rest: "zl memory search WORDS"},
		{Title: "Background", Rank: rankBackground, Rest: planning.Dir, Items: bullets(slices.DeleteFunc([]string{planning.Dir + "/PROJECT.md", planning.Dir + "/STATE.md",
			planning.Dir + "/codebase/STRUCTURE.md"}, func(name string) bool { return !p.Store.Exists(name) }))},
	}
}

// rulesFor returns every blocking rule, and the others that are about these paths, this topic, or everything.
func (p *Project) rulesFor(s situation, topic search.Topic) (blocking, advice []string) {
	var general []string
	for _, rule := range p.Rules {
		says := text.Line(rule.Description + " " + rule.Text)
		if says == "" {
			says = "no change."
			if pattern := cmp.Or(rule.Pattern, rule.Command); pattern != "" {
				says = "no text like " + text.Markdown(pattern) + "."
			}
		}
		line := fmt.Sprintf("%s (%s): %s", text.Markdown(rule.Name), rule.Action, says)
		if len(rule.Paths) > 0 {
			line += " Paths: " + text.Markdown(strings.Join(rule.Paths, ", "))
		}
		switch {
		case rule.Blocks():
			blocking = append(blocking, line)
		case glob.Shared(rule.Paths, s.paths) != "" || topic.Touches(rule.Name+" "+rule.Description+" "+rule.Text):
			advice = append(advice, line)
		case len(rule.Paths) == 0:
			general = append(general, line)
		}
	}
	return blocking, append(advice, general...)
}

// ownSkills lists the skills that the project has written for its agents, those on the topic first.
func (p *Project) ownSkills(topic search.Topic) []string {
	var fitting, others, seen []string
	for _, file := range p.existing([]string{"{.agents,.claude,.codex,.gemini,.github}/skills/*/SKILL.md"}) {
		var skill struct{ Name, Description string }
		data, _ := p.Read(file)
		if header, _, err := datafile.FrontMatter(file, data); err == nil {
			_ = header.Decode("skill", &skill) // a skill that its runtime cannot read either is listed by its folder
		}
		name := cmp.Or(skill.Name, path.Base(path.Dir(file)))
		if strings.HasPrefix(name, "zl-") || slices.Contains(seen, name) {
			continue
		}
		line := text.Markdown(name + ": " + text.Clip(skill.Description, 300))
		if seen = append(seen, name); topic.Touches(line) {
			fitting = append(fitting, line)
		} else {
			others = append(others, line)
		}
	}
	return append(fitting, others...)
}

func (p *Project) stepsFor(w *workflow.State) (steps []string, instructions string) {
	if w == nil {
		return nil, ""
	}
	kind := w.Spec()
	if steps = slices.Clone(kind.Steps); kind.Decisions {
		steps = append(steps, "Record the decisions: `zl workflow decisions --confirmed TEXT`.")
	}
	return append(steps, "Run `zl check`. Each gate that does not pass names the next command.", "Ask the user to accept the result, then run `zl workflow complete`."),
		p.ReadText(planning.Dir + "/skills/zl-" + kind.Name + ".md")
}

func (p *Project) stateLines(s situation) []string {
	w, j := s.work, s.judged
	if w == nil {
		if granted, _ := p.grantStep(); granted != nil { // zl next reports a grant that cannot be read
			return []string{"Unattended work: " + granted.Reason + ".", "Next: " + granted.Command}
		}
		return []string{`No workflow is active. When the user asks for work, start one with its zl skill, or: zl debug "THEIR WORDS" --source user-message`}
	}
	terms := fmt.Sprintf("(%s, intent %s; it may change %s)", w.Kind, w.Intent, w.Effect())
	lines := []string{"No workflow has been started " + terms + ". If the user asks for this work: `zl workflow run " + w.Kind + "`."}
	settings := p.Settings.Policy
	if j != nil {
		lines, settings = []string{fmt.Sprintf("Workflow %s is %s %s.", w.ID, w.Status, terms), "Next: " + j.Steps()[0].Command}, j.Facts.Policy.Policy
	}
	add := func(label string, items ...string) {
		if joined := strings.Join(items, ", "); joined != "" {
			lines = append(lines, label+": "+text.Markdown(joined))
		}
	}
	add("Request", text.Clip(w.Request, 400))
	add("Allowed paths", w.Allow...)
	if j != nil && j.Facts.Grant != nil && j.Facts.Grant.Contract(w.Milestone) != nil {
		contract := j.Facts.Grant.Contract(w.Milestone)
		add("The contract's allowed paths", contract.AllowedPaths...)
		add("Permissions", cmp.Or(strings.Join(contract.Permissions.Names(), ", "), "none"))
		for _, criterion := range contract.Acceptance {
			add("Acceptance", criterion)
		}
	}
	add("Requirements", w.Requirements...)
	if j != nil {
		var open []string
		for _, gate := range j.Verdict.Pressing() {
			open = append(open, gate.ID)
		}
		add("Open gates", cmp.Or(strings.Join(open, ", "), "none"))
		if gate, blocked := j.Verdict.Next(); blocked {
			add("First, "+gate.ID, text.Clip(gate.Detail, 160))
		}
	}
	for _, name := range settings.CheckNames() {
		add("Check "+text.Markdown(name), secret.Mask(settings.Checks[name].Run))
	}
	return lines
}

func taskLines(j *Judgement) (lines []string) {
	if j == nil || len(j.Tasks.Board) == 0 {
		return nil
	}
	board := j.Tasks.Board
	lines = []string{fmt.Sprintf("%d of %d done, %d waiting; the plan is %s", len(board.In(taskplan.Done)), len(board), len(board.In(taskplan.Waiting)), j.Tasks.File)}
	for _, task := range board.In(taskplan.Claimed, taskplan.Ready) {
		lines = append(lines, text.Markdown(task.String()))
	}
	return lines
}

// passages quotes the documents that fit a request best. It never waits for a long indexing.
func (p *Project) passages(ctx context.Context, request string, topic search.Topic) (quoted []string) {
	if request == "" || len(p.DocumentRoots()) == 0 {
		return nil
	}
	err := p.indexed(ctx, true, func(index *search.Index, _ []search.Document) error {
		matches, err := index.Query(ctx, request, 3)
		for _, match := range matches {
			if match.Text = match.Passage; len(quoted) == 0 || topic.Touches(match.Passage) {
				quoted = append(quoted, text.Markdown(text.Clip(Cite(match), 400)))
			}
		}
		return err
	})
	if err != nil {
		return []string{"The documents were not searched (" + text.Markdown(err.Error()) + "). Run `zl docs sync`, then `zl docs query WORDS`."}
	}
	return quoted
}

// memoriesFor returns the active memories on the topic, then those that rest on the paths.
func (p *Project) memoriesFor(ctx context.Context, s situation, topic search.Topic) (lines []string) {
	const most = 8
	set, problems := p.readMemories()
	active := set.Active()
	var fitting memory.Set
	if len(topic) > 0 {
		ranked, err := p.Recall(ctx, active, s.request)
		if err != nil {
			ranked = slices.Clone(active)
		}
		fitting = slices.DeleteFunc(ranked, func(m *memory.Memory) bool { return !topic.Touches(m.Text) })
	}
	for _, m := range active {
		if glob.Shared(m.Paths, s.paths) != "" && !slices.Contains(fitting, m) {
			fitting = append(fitting, m)
		}
	}
	shown := fitting[:min(len(fitting), most)]
	p.markOutdated(ctx, s.files, shown)
	for _, m := range shown {
		line := m.Line(600)
		for _, other := range active {
			if slices.Contains(m.Links[memory.Contradicts], other.ID) || slices.Contains(other.Links[memory.Contradicts], m.ID) {
				line += " (contradicted by " + other.ID + "; ask the user)"
			}
		}
		lines = append(lines, text.Markdown(line))
	}
	if len(problems) > 0 {
		lines = append(lines, text.Count(len(problems), "file")+" of the memory cannot be read: `zl memory list`")
	}
	if len(fitting) > most {
		lines = append(lines, fmt.Sprintf("%d more fit: `zl memory search WORDS`", len(fitting)-most))
	}
	return lines
}

// likelyImpact starts from the change and from the files and symbols that the request names. It never waits for a large map to be built.
func (p *Project) likelyImpact(ctx context.Context, s situation) (seeds, lines []string) {
	const smallProject, mostSeeds, mostShown = 300, 20, 5
	var change []git.Change
	if s.judged != nil {
		for _, c := range s.judged.Facts.Change {
			if !c.Exempt {
				change, seeds = append(change, c.Change), append(seeds, c.Path)
			}
		}
	}
	words := strings.FieldsFunc(s.request, func(r rune) bool {
		return prose.Unspaced(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
	for i, word := range words {
		if words[i] = strings.TrimPrefix(strings.TrimRight(word, "./"), "./"); strings.ContainsAny(words[i], "./") {
			named := s.files.Filter(func(f git.File) bool {
				return strings.Contains(f.Path, words[i]) && (strings.HasSuffix("/"+f.Path, "/"+words[i]) || strings.HasPrefix(f.Path, words[i]+"/"))
			})
			seeds = append(seeds, named[:min(len(named), mostSeeds)].Paths()...)
		}
	}
	small := len(s.files) <= 10*smallProject && len(s.files.Filter(codemap.Source)) <= smallProject
	if !p.Store.Exists(planning.Dir) || len(words)+len(seeds) == 0 || !small && (len(seeds) == 0 || !p.Store.Exists(mapCache)) {
		return seeds, nil
	}
	graph, _, err := p.builtinMap(ctx, s.files, change, small)
	if err != nil {
		return seeds, nil
	}
	if small {
		seeds = append(seeds, graph.Named(words, mostSeeds)...)
	}
	slices.Sort(seeds)
	seeds = slices.Compact(seeds)
	impact := newImpact(graph, Builtin, seeds, change)
	if len(impact.Tests) > 0 {
		lines = append(lines, "Tests to run: "+text.Markdown(text.Some(impact.Tests)))
	}
	paths := impact.Paths()
	for _, r := range impact.Reached[:min(len(impact.Reached), mostShown)] {
		lines = append(lines, text.Markdown(strings.Join(paths[r.File], " → ")))
	}
	if len(impact.Reached) > mostShown {
		lines = append(lines, fmt.Sprintf("%d more depend on it: `zl graph impact FILE`", len(impact.Reached)-mostShown))
	}
	return seeds, lines
}
