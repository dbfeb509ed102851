package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	codemap "github.com/zl/zl/internal/codemap/graph"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const listedFiles = 50

func updateCommandFlag() cli.Flag {
	return str("update-command", "the `COMMAND` that runs Graphify, in place of the settings'")
}

func graphCommands() command {
	return command{name: "graph", summary: "Map which files depend on which", sub: []command{
		{name: "build", summary: "Build the code map, or have Graphify build it", example: "zl graph build", run: with(buildGraph),
			about: "The built-in map needs no setup. With Graphify as the provider, nothing runs without --run.",
			flags: []cli.Flag{toggle("run", "run Graphify and import graphify-out/"), updateCommandFlag(), timeoutFlag(600_000),
				str("provider", "`PROVIDER`: builtin or graphify, in place of the settings'")}},
		{name: "import", summary: "Take the map that Graphify left in graphify-out/", example: "zl graph import",
			about: "zl takes the map to be of the code as it is now.",
			run:   with(func(in *invocation, p *govern.Project) error { return runGraphify(in, p, "") })},
		{name: "status", summary: "Show the code map's size, freshness and gaps", example: "zl graph status", run: with(func(in *invocation, p *govern.Project) (err error) {
			in.say("Code map status")
			in.data, err = showGraph(in, p)
			return err
		})},
		{name: "query", summary: "Find files and symbols by name", args: "WORDS", example: "zl graph query refund", run: with(queryGraph)},
		{name: "diff", summary: "Compare the code map with the one before the last build", example: "zl graph diff --details", run: with(diffGraph),
			flags: []cli.Flag{toggle("save-baseline", "compare with the present map from now on"), toggle("details", "list what was added and removed")}},
		{name: "impact", summary: "List what depends on the current change, and the tests to run", args: "[FILE|FOLDER|SYMBOL...]", example: "zl graph impact --format mermaid", run: with(showImpact),
			about: "The current change is the active workflow's or, without one, what is not committed.",
			flags: []cli.Flag{list("files", "start from these `FILES`"), str("format", "`FORMAT`: text (the default), mermaid or dot")}},
		{name: "risk", summary: "Rank files by dependents, recent commits and missing tests", example: "zl graph risk", run: with(showRisks)},
		{name: "freshness", summary: "Say whether the code map matches the code", example: "zl graph freshness", run: with(showFreshness), flags: []cli.Flag{strictFlag()}},
	}}
}

// usesGraphify settles the provider for a build.
func usesGraphify(in *invocation, p *govern.Project) (bool, error) {
	provider, err := choose("--provider", in.flags.String("provider"), govern.Builtin, govern.Graphify)
	if in.flags.String("update-command") == "" || err != nil {
		return cmp.Or(provider, p.MapProvider()) == govern.Graphify, err
	}
	if cmp.Or(provider, p.Settings.MapProvider) == govern.Builtin {
		return false, fault.Usage("--update-command is for Graphify, and the provider is builtin")
	}
	return true, nil
}

func buildGraph(in *invocation, p *govern.Project) error {
	graphify, err := usesGraphify(in, p)
	if err != nil {
		return err
	}
	if !graphify {
		return buildBuiltin(in, p)
	}
	command := p.GraphifyCommand(in.flags.String("update-command"))
	if in.flags.Bool("run") {
		return runGraphify(in, p, command)
	}
	line := "zl graph build --run would run: " + secret.Mask(command)
	in.say("backend Graphify handoff")
	in.say("%s", line)
	in.say(noHeavyRefresh)
	return in.writeReport(p, p.GraphFile("GRAPH_BUILD_HANDOFF.md"), "Code map handoff", "not run", []string{line})
}

func buildBuiltin(in *invocation, p *govern.Project) error {
	graph, read, err := p.BuildMap(in.ctx)
	if err != nil {
		return err
	}
	summary := summarise(graph, govern.Builtin)
	in.data = struct {
		graphSummary
		Read int `json:"read"`
	}{summary, read}
	in.say("backend builtin")
	in.say("read %s", text.Count(read, "file"))
	in.bullets(summary.lines(10))
	in.wrote(p, p.GraphFile(govern.GraphData))
	if err := in.writeReport(p, p.GraphFile(govern.GraphReport), "Code map", "success", summary.lines(len(graph.Unresolved))); err != nil {
		return err
	}
	in.say("status success")
	return nil
}

func runGraphify(in *invocation, p *govern.Project, command string) error {
	result, err := p.RunGraphify(in.ctx, command, in.limit())
	yesOrNo := map[bool]string{true: "yes", false: "no"}
	lines := []string{"copied graph " + yesOrNo[err == nil], "copied report " + yesOrNo[result.HasReport]}
	if err = in.showProvider(command, result.Output, result.Leaks, err, lines...); err != nil {
		lines = append(lines, err.Error())
	} else if !result.HasReport {
		err = in.writeReport(p, p.GraphFile(govern.GraphReport), "Code map", "success", summarise(result.Graph, govern.Graphify).lines(0))
	}
	return cmp.Or(err, in.writeReport(p, p.GraphFile("GRAPH_BUILD_RESULT.md"), "Code map build", successOrFailed(err), lines))
}

type graphSummary struct {
	Provider   string `json:"provider"`
	Files      int    `json:"files"`
	Nodes      int    `json:"nodes"`
	Edges      int    `json:"edges"`
	Hyperedges int    `json:"hyperedges"`
	codemap.Gaps
}

func summarise(g *codemap.Graph, provider string) graphSummary {
	gaps := codemap.Gaps{Unresolved: append([]codemap.Unresolved{}, g.Unresolved...), LeftOut: map[string]int{}}
	maps.Copy(gaps.LeftOut, g.LeftOut)
	return graphSummary{provider, len(g.Files()), len(g.Nodes), len(g.Edges), len(g.Hyperedges), gaps}
}

func (s graphSummary) lines(mostUnresolved int) []string {
	lines := []string{fmt.Sprintf("Graph: %d nodes, %d edges, %d hyperedges, in %s", s.Nodes, s.Edges, s.Hyperedges, text.Count(s.Files, "file"))}
	for _, language := range slices.Sorted(maps.Keys(s.LeftOut)) {
		lines = append(lines, fmt.Sprintf("Left out: %s, %s", language, text.Count(s.LeftOut[language], "file")))
	}
	if s.Provider == govern.Builtin {
		lines = append(lines, fmt.Sprintf("Unresolved imports: %d", len(s.Unresolved)))
	}
	for _, u := range s.Unresolved[:min(len(s.Unresolved), mostUnresolved)] {
		lines = append(lines, fmt.Sprintf("%s:%d %s", u.File, u.Line, u.Import))
	}
	return lines
}

func (in *invocation) bullets(lines []string) {
	for _, line := range lines {
		in.say("- %s", line)
	}
}

type graphStatus struct {
	graphSummary
	Freshness govern.Freshness `json:"freshness"`
}

func showGraph(in *invocation, p *govern.Project) (graphStatus, error) {
	freshness, err := p.GraphFreshness(in.ctx)
	if err != nil {
		return graphStatus{}, err
	}
	graph, _ := p.StoredMap(in.ctx, true) // the freshness says what is wrong with it
	status := graphStatus{summarise(cmp.Or(graph, &codemap.Graph{}), freshness.Provider), freshness}
	in.say("- Provider: %s", freshness.Provider)
	if graph == nil {
		in.say("- Graph: missing; zl graph build makes it")
	} else {
		in.bullets(status.lines(10))
	}
	in.say("- %s", freshnessLine(freshness))
	return status, nil
}

func freshnessLine(f govern.Freshness) string {
	word := map[string]string{govern.Missing: "missing", govern.Untracked: "unknown", govern.StaleRelated: "STALE"}[f.Status]
	return "Freshness: " + cmp.Or(word, "fresh") + ". " + f.Detail
}

func showFreshness(in *invocation, p *govern.Project) error {
	f, err := p.GraphFreshness(in.ctx)
	if err != nil {
		return err
	}
	in.data = f
	in.say("%s", freshnessLine(f))
	if err := in.writeReport(p, p.GraphFile("GRAPH_FRESHNESS.md"), "Code map freshness", f.Status, append([]string{f.Detail}, f.Relevant...)); err != nil || f.OK() {
		return err
	}
	if p.Strict {
		return in.failed(fault.Failed("graph_not_fresh", "the code map is not fresh").Then("%s", f.Command()))
	}
	in.say("next: %s", f.Command())
	return nil
}

func queryGraph(in *invocation, p *govern.Project) error {
	if in.words() == "" {
		return fault.Usage("give a name to look for")
	}
	graph, err := p.CodeMap(in.ctx)
	if err != nil {
		return err
	}
	matches := graph.Query(in.words(), 12)
	in.data = struct {
		Matches []codemap.Node `json:"matches"`
	}{matches}
	in.say("Code map query: %s", in.words())
	for _, node := range matches {
		if node.File == "" {
			in.say("- %s %s", node.Label, node.Kind)
		} else {
			in.say("- %s:%d %s %s", node.File, max(node.Line, 1), node.Kind, node.Label)
		}
	}
	if len(matches) == 0 {
		in.say("No local code-map matches.")
	}
	return nil
}

func diffGraph(in *invocation, p *govern.Project) error {
	baseline := p.GraphFile(govern.GraphBaseline)
	if in.flags.Bool("save-baseline") {
		err := p.SaveBaseline(in.ctx)
		if err == nil {
			in.wrote(p, baseline)
		}
		return err
	}
	if !p.Store.Exists(baseline) {
		return fault.Failed("no_baseline", "there is no earlier map to compare with").Then("zl graph diff --save-baseline")
	}
	before, _, err := p.ReadGraph(baseline)
	if err != nil {
		return err
	}
	after, err := p.CodeMap(in.ctx)
	if err != nil {
		return err
	}
	var diff struct {
		Nodes      codemap.Difference `json:"nodes"`
		Edges      codemap.Difference `json:"edges"`
		Hyperedges codemap.Difference `json:"hyperedges"`
	}
	diff.Nodes, diff.Edges, diff.Hyperedges = codemap.Diff(before, after)
	in.data = diff
	var counts, details []string
	for i, part := range []codemap.Difference{diff.Nodes, diff.Edges, diff.Hyperedges} {
		counts = append(counts, fmt.Sprintf("%s: +%d / -%d", []string{"Nodes", "Edges", "Hyperedges"}[i], len(part.Added), len(part.Removed)))
		for _, id := range part.Added {
			details = append(details, "added "+id)
		}
		for _, id := range part.Removed {
			details = append(details, "removed "+id)
		}
	}
	in.say("Code map diff")
	if in.bullets(counts); in.flags.Bool("details") {
		in.bullets(details)
	}
	return in.writeReport(p, p.GraphFile("GRAPH_DIFF.md"), "Code map diff", text.Count(len(details), "difference"), append(counts, details...))
}

func showImpact(in *invocation, p *govern.Project) error {
	format, err := choose("--format", in.flags.String("format"), "text", "mermaid", "dot")
	if err != nil {
		return err
	}
	terms := append(in.items("files"), in.flags.Args().Slice()...)
	for i, term := range terms {
		if terms[i], err = in.path(p, term); err != nil {
			return err
		}
	}
	impact, err := p.Impact(in.ctx, terms)
	if err != nil {
		return err
	}
	report := impact.Report()
	in.data = report
	if draw := map[string]func() string{"mermaid": impact.Mermaid, "dot": impact.DOT}[format]; draw != nil {
		in.print(strings.TrimSuffix(draw(), "\n"))
		return nil
	}
	var paths []string
	for _, r := range report.Reached {
		paths = append(paths, strings.Join(r.Path, " → "))
	}
	in.say("Graph impact: %s", cmp.Or(text.Some(report.Changed), "nothing has changed"))
	in.say("matched %d", len(report.Changed))
	in.say("impacted nodes %d", len(report.Changed)+len(report.Files))
	in.say("impacted edges %d", len(report.Reached))
	in.firstBullets(paths)
	in.say("tests to run %d", len(report.Tests))
	in.firstBullets(report.Tests)
	if len(report.Unmapped) > 0 {
		in.say("not known: what depends on %s; the map lacks %s", text.Some(report.Unmapped), codemap.LeftOut(report.Unmapped[0]))
	}
	if settings := slices.DeleteFunc(slices.Clone(report.Changed), func(name string) bool { return !codemap.Settings(name) }); len(settings) > 0 {
		in.say("not known: what the settings in %s affect", text.Some(settings))
	}
	if n := len(impact.Gaps.Unresolved); n > 0 {
		in.say("not followed: %s; see zl graph status", text.Count(n, "unresolved import"))
	}
	if !p.Store.Exists(planning.Dir) {
		return nil
	}
	return in.writeReport(p, p.GraphFile("GRAPH_IMPACT.md"), "Graph impact", text.Count(len(paths), "dependent file"), paths)
}

func (in *invocation) firstBullets(lines []string) {
	if in.bullets(lines[:min(len(lines), listedFiles)]); len(lines) > listedFiles {
		in.say("and %d more; --json lists all", len(lines)-listedFiles)
	}
}

func showRisks(in *invocation, p *govern.Project) error {
	graph, risks, err := p.Risks(in.ctx)
	if err != nil {
		return err
	}
	in.data = struct {
		Risks []codemap.Risk `json:"risks"`
	}{risks}
	const manyDependents, shown = 5, 15
	var lines []string
	coupled, entries := 0, 0
	for _, r := range risks {
		if r.Dependents >= manyDependents {
			coupled++
		} else if r.Entry {
			entries++
		}
		lines = append(lines, fmt.Sprintf("%s score %d: %s, %s, %s", r.File, r.Score, text.Count(r.Dependents, "dependent"), text.Count(r.Commits, "recent commit"),
			map[bool]string{true: "a test reaches it", false: "no test reaches it"}[r.Tested]))
	}
	in.say("Graph risk")
	in.say("nodes %d", len(graph.Nodes))
	in.say("edges %d", len(graph.Edges))
	in.say("high coupling %d", coupled)
	in.say("entry-like %d", entries)
	in.bullets(lines[:min(len(lines), shown)])
	return in.writeReport(p, p.GraphFile("GRAPH_RISK.md"), "Graph risk", text.Count(len(risks), "file"), lines)
}
