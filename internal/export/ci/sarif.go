package ci

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/text"
)

// maxResults is how many results GitHub keeps of a run.
const maxResults = 5000

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn"`
			EndLine     int `json:"endLine"`
			EndColumn   int `json:"endColumn"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	Level        string            `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints map[string]string `json:"partialFingerprints"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Automation struct {
		ID string `json:"id"`
	} `json:"automationDetails"`
	Results []sarifResult `json:"results"`
}

// SARIF returns the findings as SARIF 2.1.0, with all that GitHub's code scanning requires.
// checks names the job's share of a matrix, so that one upload does not replace another.
func (r Result) SARIF(checks []string) ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "zl", r.Version
	run.Automation.ID = strings.Join(append([]string{"zl"}, checks...), "-") + "/"
	for _, gate := range r.Verdict {
		purpose := sarifText{gates.Purpose(gate.ID)}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{gate.ID, sarifText{"zl's " + gate.ID + " gate"}, purpose,
			sarifText{purpose.Text + " zl completion-check names the next step."}})
	}
	problems, seen := r.problems(), map[string]int{}
	slices.SortStableFunc(problems, func(a, b problem) int {
		order := []string{"error", "warning", "note"}
		return slices.Index(order, a.level) - slices.Index(order, b.level)
	})
	for _, p := range problems[:min(len(problems), maxResults)] {
		file, line := r.place(p)
		var location sarifLocation
		location.Physical.Artifact.URI = (&url.URL{Path: file}).String()
		region := &location.Physical.Region
		region.StartLine, region.StartColumn, region.EndLine, region.EndColumn = line, 1, line, 1
		identity := text.Digest(p.gate.ID, file, p.Message)[:16]
		seen[identity]++
		// In SARIF, [text](target) is a link.
		run.Results = append(run.Results, sarifResult{p.gate.ID, p.level, sarifText{strings.ReplaceAll(p.Message, "](", "] (")}, []sarifLocation{location},
			map[string]string{"primaryLocationLineHash": identity + ":" + strconv.Itoa(seen[identity])}})
	}
	return json.MarshalIndent(struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}, "", "  ")
}
