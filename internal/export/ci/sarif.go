package ci

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/zl/zl/evidence"
	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/text"
)

// maxResults is how many results GitHub keeps of a run.
const maxResults = 5000

// sarifEscaper keeps a message plain text. In SARIF, [text](target) is a link, and {0} a placeholder.
var sarifEscaper = strings.NewReplacer("](", "] (", "{", "{{", "}", "}}")

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool       sarifTool       `json:"tool"`
	Automation sarifAutomation `json:"automationDetails"`
	Results    []sarifResult   `json:"results"`
}

type sarifTool struct {
	Driver sarifDriver `json:"driver"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifAutomation struct {
	ID string `json:"id"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID       string            `json:"ruleId"`
	Level        level             `json:"level"`
	Message      sarifText         `json:"message"`
	Locations    []sarifLocation   `json:"locations"`
	Fingerprints sarifFingerprints `json:"partialFingerprints"`
	Properties   sarifProperties   `json:"properties,omitzero"`
}

// sarifProperties is what a finding of the tests gate says beyond its message.
type sarifProperties struct {
	Kind evidence.ChangeKind `json:"kind,omitempty"`
	Test string              `json:"test,omitempty"`
	Was  string              `json:"was,omitempty"`
	Now  string              `json:"now,omitempty"`
	Diff string              `json:"diff,omitempty"`
}

type sarifFingerprints struct {
	LineHash string `json:"primaryLocationLineHash"`
}

type sarifLocation struct {
	Physical sarifPhysicalLocation `json:"physicalLocation"`
}

type sarifPhysicalLocation struct {
	Artifact sarifArtifact `json:"artifactLocation"`
	Region   sarifRegion   `json:"region"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// SARIF returns the findings as SARIF 2.1.0, with all that GitHub's code scanning requires.
// checks names the job's share of a matrix, so that one upload does not replace another.
func (r Result) SARIF(checks []string) ([]byte, error) {
	run := sarifRun{
		Tool:       sarifTool{Driver: sarifDriver{Name: "zl", Version: r.version, Rules: r.sarifRules()}},
		Automation: sarifAutomation{ID: strings.Join(append([]string{"zl"}, checks...), "-") + "/"},
		Results:    r.sarifResults(),
	}
	log := sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
	return json.MarshalIndent(log, "", "  ")
}

func (r Result) sarifRules() []sarifRule {
	var rules []sarifRule
	for _, gate := range r.Verdict {
		purpose := gates.Purpose(gate.ID)
		rules = append(rules, sarifRule{
			ID:    gate.ID,
			Short: sarifText{Text: "zl's " + gate.ID + " gate"},
			Full:  sarifText{Text: purpose},
			Help:  sarifText{Text: purpose + " zl completion-check names the next step."},
		})
	}
	return rules
}

func (r Result) sarifResults() []sarifResult {
	var problems []problem
	for _, l := range levels() {
		problems = append(problems, r.problemsAt(l)...)
	}
	results := []sarifResult{}
	timesSeen := map[string]int{}
	for _, p := range problems[:min(len(problems), maxResults)] {
		file, line := r.place(p)
		identity := text.Digest(p.gate.ID, file, p.Message)[:16]
		timesSeen[identity]++
		results = append(results, sarifResult{
			RuleID:       p.gate.ID,
			Level:        p.level(),
			Message:      sarifText{Text: sarifEscaper.Replace(readable(p.Explained()))},
			Properties:   sarifProperties{Kind: p.Kind, Test: p.Test, Was: p.Was, Now: p.Now, Diff: p.Diff},
			Locations:    []sarifLocation{sarifLocationAt(file, line, max(line, p.EndLine))},
			Fingerprints: sarifFingerprints{LineHash: identity + ":" + strconv.Itoa(timesSeen[identity])},
		})
	}
	return results
}

func sarifLocationAt(file string, line, endLine int) sarifLocation {
	uri := url.URL{Path: file}
	return sarifLocation{Physical: sarifPhysicalLocation{
		Artifact: sarifArtifact{URI: uri.String()},
		Region:   sarifRegion{StartLine: line, StartColumn: 1, EndLine: endLine, EndColumn: 1},
	}}
}
