package cli

import (
	"encoding/json"
	"strings"

	"github.com/zl/zl/internal/base/fault"
)

// envelope is what --json prints.
type envelope struct {
	SchemaVersion string         `json:"schemaVersion"`
	Command       string         `json:"command"`
	Status        string         `json:"status"`
	ExitCode      int            `json:"exitCode"`
	Stdout        []string       `json:"stdout"`
	Stderr        []string       `json:"stderr"`
	Data          any            `json:"data"`
	Error         *envelopeError `json:"error,omitempty"`
}

type envelopeError struct {
	Code      string `json:"code"`
	Message   string `json:"message"`
	Next      string `json:"next"`
	Retryable bool   `json:"retryable"`
}

// finish is the one place where an error becomes output and an exit code.
func (o *output) finish(err error) int {
	var failure *fault.Error
	exitCode := 0
	if err != nil {
		failure = explain(err)
		exitCode = int(failure.Kind)
		o.showFailure(failure)
	}
	if !o.json {
		return exitCode
	}
	encoder := json.NewEncoder(o.stdout)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(o.envelope(failure)); err != nil {
		return max(exitCode, int(fault.KindEnvironment))
	}
	return exitCode
}

func (o *output) showFailure(failure *fault.Error) {
	resultsHidden := o.quiet && !o.json
	if o.failureShown && !resultsHidden {
		return
	}
	for line := range strings.Lines(failure.Message) {
		o.note("error: %s", line)
	}
	if failure.Next != "" {
		o.note("next: %s", failure.Next)
	}
}

func (o *output) envelope(failure *fault.Error) envelope {
	result := envelope{
		SchemaVersion: "zhulong-cli-output.v1",
		Command:       o.command,
		Status:        "ok",
		Stdout:        orEmpty(o.results),
		Stderr:        orEmpty(o.notes),
		Data:          o.data,
	}
	if o.data == nil {
		result.Data = struct{}{}
	}
	if failure != nil {
		result.Status = "error"
		result.ExitCode = int(failure.Kind)
		result.Error = &envelopeError{
			Code:      failure.Code,
			Message:   failure.Message,
			Next:      failure.Next,
			Retryable: failure.Retryable,
		}
	}
	return result
}

// orEmpty keeps a list from being null in JSON.
func orEmpty[S ~[]E, E any](items S) S {
	if items == nil {
		return S{}
	}
	return items
}
