package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/govern"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const refreshDir = planning.Dir + "/refresh/"

func preflightCommand() command {
	return command{name: "preflight", summary: "Say whether the documents' index and the code map match their sources", example: "zl preflight",
		flags: []cli.Flag{strictFlag()}, run: with(preflight)}
}

func refreshCommands() command {
	return command{name: "refresh", summary: "Bring the documents' index and the code map up to date", sub: []command{
		{name: "plan", summary: "Show what a refresh would do", example: "zl refresh plan", run: with(planRefresh)},
		{name: "run", summary: "Refresh what is stale; this may start an outside provider", args: "[rag|graph|all]", example: "zl refresh run --all", run: with(runRefresh),
			flags: providerFlags("index", toggle("rag", "the documents' index"), toggle("graph", "the code map"), toggle("all", "both"),
				toggle("force", "refresh even what is fresh"), updateCommandFlag())},
	}}
}

type preflightData struct {
	Status  string             `json:"status"`
	Profile string             `json:"profile"`
	Domains []govern.Freshness `json:"domains"`
}

func judgeFreshness(in *invocation, p *govern.Project) (preflightData, error) {
	domains, err := p.Preflight(in.ctx)
	result := preflightData{"PASS", p.Settings.Policy.Profile(), domains}
	for _, f := range domains {
		if !f.OK() && result.Status != "FAIL" {
			result.Status = p.Severity(f)
		}
	}
	in.data = result
	return result, err
}

func (in *invocation) writeRefreshReport(p *govern.Project, name, title string, result preflightData, lines []string) error {
	in.say(noHeavyRefresh)
	return cmp.Or(in.writeReport(p, refreshDir+name+".md", title, result.Status, lines), p.Store.WriteJSON(refreshDir+name+".json", result))
}

func preflight(in *invocation, p *govern.Project) error {
	result, err := judgeFreshness(in, p)
	if err != nil {
		return err
	}
	in.say("preflight %s", result.Status)
	in.say("profile %s", result.Profile)
	var lines []string
	for _, f := range result.Domains {
		in.say("%s %s %s", p.Severity(f), f.Kind, f.Status)
		details := []string{f.Detail, fmt.Sprint("commits behind: ", f.CommitsBehind), fmt.Sprint("relevant changes: ", len(f.Relevant))}
		if len(f.Relevant) > 0 {
			details = append(details, "relevant paths: "+text.Some(f.Relevant))
		}
		for _, detail := range append(details, fmt.Sprint("unrelated committed changes: ", f.Unrelated), "action: "+refreshAction(f)) {
			in.print("  " + text.Line(detail))
		}
		lines = append(lines, f.Kind+" "+f.Status+": "+f.Detail)
	}
	if err := in.writeRefreshReport(p, "PREFLIGHT", "Preflight", result, lines); err != nil || result.Status == "PASS" || !p.IsStrict() {
		return err
	}
	return in.failed(fault.Failed("not_fresh", "an index is not current").Then("zl refresh plan"))
}

func refreshAction(f govern.Freshness) string {
	return map[bool]string{true: "skip", false: "refresh"}[f.OK()]
}

func planRefresh(in *invocation, p *govern.Project) error {
	result, err := judgeFreshness(in, p)
	if err != nil {
		return err
	}
	in.say("refresh plan %s", result.Status)
	var lines []string
	for _, f := range result.Domains {
		lines = append(lines, strings.Join([]string{f.Kind, refreshAction(f), f.Status, map[bool]string{true: "skip", false: f.Command()}[f.OK()]}, " "))
		in.say("%s", lines[len(lines)-1])
	}
	return in.writeRefreshReport(p, "REFRESH_PLAN", "Refresh plan", result, lines)
}

func runRefresh(in *invocation, p *govern.Project) error {
	wanted := map[string]bool{"rag": in.flags.Bool("rag"), "graph": in.flags.Bool("graph"), "all": in.flags.Bool("all")}
	for _, word := range in.flags.Args().Slice() {
		kind, err := require("kind", word, "rag", "graph", "all")
		if err != nil {
			return err
		}
		wanted[kind] = true
	}
	if !wanted["rag"] && !wanted["graph"] && !wanted["all"] {
		return fault.Usage("name what to refresh: --rag, --graph or --all")
	}
	graphify, err := usesGraphify(in, p)
	if err != nil {
		return err
	}
	if graphify { // a command that is given makes Graphify the provider whose map is judged
		p.Settings.MapProvider = govern.Graphify
	}
	domains, err := p.Preflight(in.ctx)
	if err != nil {
		return err
	}
	var failure error
	var lines []string
	results := map[string]string{}
	for _, f := range domains {
		if !wanted[f.Kind] && !wanted["all"] {
			continue
		}
		line := "skip " + f.Kind + ": " + f.Status + ". " + f.Detail
		if results[f.Kind] = "skip"; !f.OK() || in.flags.Bool("force") {
			err := refresh(in, p, f)
			results[f.Kind], failure = string(passOrFail(err == nil)), cmp.Or(failure, err)
			line = f.Kind + " refresh " + results[f.Kind]
		}
		in.say("%s", line)
		lines = append(lines, line)
	}
	in.data = results
	return cmp.Or(failure, in.writeReport(p, refreshDir+"REFRESH_RUN.md", "Refresh", string(passOrFail(failure == nil)), lines))
}

func refresh(in *invocation, p *govern.Project, f govern.Freshness) (err error) {
	switch {
	case f.Provider == govern.Graphify:
		err = runGraphify(in, p, p.GraphifyCommand(in.flags.String("update-command")))
	case f.Kind == "graph":
		err = buildBuiltin(in, p)
	default:
		if _, err = p.CompareDocuments(in.ctx, true); err == nil && (f.Provider != govern.Builtin || in.flags.IsSet("index-command")) {
			_, err = runIndex(in, p)
		}
	}
	return err
}
