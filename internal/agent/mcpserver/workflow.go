package mcpserver

import (
	"context"
	"os"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/brief"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/lifecycle"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/workflow"
)

func (s server) addWorkflowTools() {
	add(s, runStatus, tool{
		name: "status",
		description: "Show the active or latest workflow, each gate, and the next steps. " +
			"eligible says whether the work is done. Runs nothing.",
		readOnly: true,
	})
	add(s, runStart, tool{
		name:        "start",
		description: "Start a workflow for work that the user asked for. Read the files that it returns first.",
	})
	add(s, runCheck, tool{
		name: "check",
		description: "Run the project's checks and test replays that are due, record them, " +
			"and return the verdict with what failing tests said.",
		runsCommands: true,
	})
	add(s, runNote, tool{
		name:        "note",
		description: "Write and mark the workflow's plan, diagnosis or verification.",
	})
	add(s, runComplete, tool{
		name: "complete",
		description: "Record the user's acceptance, if given, and finish the workflow if its gates allow. " +
			"workflow.status says whether they did.",
	})
	add(s, runBlock, tool{
		name:        "block",
		description: "Stop unfinished and say why. This is the honest way out when you are stuck.",
	})
}

// verdict is what the workflow's tools answer.
type verdict struct {
	judge.Report
	Next     []judge.Step `json:"next"`
	Failures []failure    `json:"failures,omitempty"`
	Files    []string     `json:"files,omitempty"`

	brief string
}

// String is the text that goes with the structured answer.
func (v verdict) String() string {
	var lines []string
	for _, failed := range v.Failures {
		lines = append(lines, strings.TrimSpace(failed.Test+"\n"+failed.Message))
	}
	for _, file := range v.Files {
		lines = append(lines, "read "+file)
	}
	if v.brief != "" {
		return strings.Join(append(lines, v.brief), "\n")
	}
	lines = append(lines, "no workflow is active")
	for _, step := range v.Next {
		lines = append(lines, "next: "+step.Command)
	}
	return strings.Join(lines, "\n")
}

type failure struct {
	Test    string `json:"test,omitempty"`
	Message string `json:"message"`
}

func verdictOf(j *judge.Judgement) verdict {
	return verdict{Report: j.Report(), Next: j.Steps(), brief: brief.Of(j, brief.Agent).String()}
}

func relayed(words string) consent.Claim { return consent.Claim{Relayed: true, Text: words} }

func runStatus(ctx context.Context, p *project.Project, _ struct{}) (verdict, error) {
	j, err := judge.Judge(ctx, p, judge.Options{})
	if fault.Is(err, "no_workflow") {
		steps, err := briefing.Next(ctx, p)
		return verdict{Next: steps}, err
	}
	if err != nil {
		return verdict{}, err
	}
	return verdictOf(j), nil
}

type startInput struct {
	Kind      string   `json:"kind" jsonschema:"change, debug, execute-phase, code-review, spec-phase, discuss-phase, ui-phase, plan-phase, verify-work, new-milestone or complete-milestone"`
	Request   string   `json:"request" jsonschema:"what is to be done; under a grant, the contract's exact objective"`
	Intent    string   `json:"intent,omitempty" jsonschema:"fix, only if the user asked for a fix; debug diagnoses by default"`
	Allow     []string `json:"allow,omitempty" jsonschema:"glob patterns of the only paths that may change"`
	UserWords string   `json:"userWords,omitempty" jsonschema:"the words with which the user asked for this work"`
	Grant     string   `json:"grant,omitempty" jsonschema:"the id of the grant to work under"`
}

func runStart(ctx context.Context, p *project.Project, in startInput) (verdict, error) {
	kind, known := workflow.KindNamed(in.Kind)
	if !known {
		return verdict{}, unknown("kind", in.Kind, kindNames())
	}
	if in.Intent != "" {
		if err := oneOf("intent", in.Intent, workflow.Fix, workflow.DiagnoseOnly, workflow.AsKind); err != nil {
			return verdict{}, err
		}
	}
	started, err := lifecycle.Start(ctx, p, lifecycle.Request{
		Request: briefing.Request{Kind: kind, Text: in.Request},
		Intent:  in.Intent,
		Allow:   in.Allow,
		Grant:   in.Grant,
		Claim:   relayed(in.UserWords),
	})
	if err != nil {
		return verdict{}, err
	}
	answer := verdictOf(started.Judgement)
	answer.Files = started.Files
	return answer, nil
}

func kindNames() []string {
	var names []string
	for _, kind := range workflow.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

type checkInput struct {
	Force  bool `json:"force,omitempty" jsonschema:"run everything again, whatever passed before"`
	Mutate bool `json:"mutate,omitempty" jsonschema:"also try whether the tests notice small faults in the changed lines"`
}

func runCheck(ctx context.Context, p *project.Project, in checkInput) (verdict, error) {
	const failuresPerRun = 10
	checked, err := check.Run(ctx, p, check.Options{Options: judge.Options{Mutate: in.Mutate}, Force: in.Force, Environment: environment()})
	if err != nil {
		return verdict{}, err
	}
	answer := verdictOf(checked.Judgement)
	answer.Report = checked.Report()
	for _, run := range checked.Runs {
		for _, excerpt := range run.Excerpts[:min(len(run.Excerpts), failuresPerRun)] {
			answer.Failures = append(answer.Failures, failure{Test: excerpt.Test, Message: excerpt.Message})
		}
	}
	return answer, nil
}

// environment tells a runtime that hands its servers only a few variables from one that hands them the user's.
func environment() string {
	const fewestOfAShell = 16
	if len(os.Environ()) < fewestOfAShell {
		return evidence.BareEnvironment
	}
	return evidence.ServerEnvironment
}

type noteInput struct {
	Gate string `json:"gate" jsonschema:"plan (also for a diagnosis), implementation or verification"`
	Text string `json:"text,omitempty" jsonschema:"what to write; leave it out to mark the file as it is"`
}

func runNote(ctx context.Context, p *project.Project, in noteInput) (verdict, error) {
	if err := oneOf("gate", in.Gate, workflow.AuthoredGates()...); err != nil {
		return verdict{}, err
	}
	j, err := lifecycle.Mark(ctx, p, judge.Options{}, lifecycle.Marking{Gate: in.Gate, Note: in.Text})
	if err != nil {
		return verdict{}, err
	}
	return verdictOf(j), nil
}

type completeInput struct {
	UserWords    string `json:"userWords,omitempty" jsonschema:"the words with which the user accepted the result, if that is not on record yet"`
	ChangedTests bool   `json:"changedTests,omitempty" jsonschema:"the user was shown the changed expectations, and their words agree to them"`
}

func runComplete(ctx context.Context, p *project.Project, in completeInput) (verdict, error) {
	if in.UserWords != "" {
		acceptance := lifecycle.Acceptance{Claim: relayed(in.UserWords), ChangedTests: in.ChangedTests}
		if _, err := lifecycle.Accept(ctx, p, judge.Options{}, acceptance); err != nil {
			return verdict{}, err
		}
	}
	completion, err := lifecycle.Complete(ctx, p, judge.Options{})
	if err != nil {
		return verdict{}, err
	}
	answer := verdictOf(completion.Judgement)
	answer.Report = completion.Report()
	return answer, nil
}

type blockInput struct {
	Reason string `json:"reason" jsonschema:"why the work cannot go on"`
}

func runBlock(ctx context.Context, p *project.Project, in blockInput) (verdict, error) {
	if strings.TrimSpace(in.Reason) == "" {
		return verdict{}, fault.Usage("say why")
	}
	j, err := lifecycle.Block(ctx, p, judge.Options{}, in.Reason)
	if err != nil {
		return verdict{}, err
	}
	return verdictOf(j), nil
}
