package runtimes

import (
	"bytes"
	"encoding/json"
)

// Headless says how a client runs with nobody at the keyboard. It reads its prompt from standard input.
type Headless struct {
	Program string
	// Args gives the least permission with which the client can edit files and run the allowed commands.
	Args func(Launch) []string
	// Read finds what a round took in the end of the client's output, or in the file that Launch named.
	Read func(output, usageFile []byte) Outcome
	// ReportsCost says that Read finds money, and not only tokens.
	ReportsCost bool
}

// Launch describes one start of a client.
type Launch struct {
	// Commands holds the beginnings of the shell commands that the client may run.
	Commands []string
	// Caches are folders outside the project that the tests write to.
	Caches []string
	// Dollars is what is left to spend, or 0 without such a limit.
	Dollars   float64
	UsageFile string
}

// Outcome is what a client reported of a round.
type Outcome struct {
	Tokens int64
	Cost   float64
	// Failed says that the client reported an error, whatever its exit code.
	Failed bool
}

// Drivable lists the names of the runtimes that zl can start.
func Drivable() []string {
	return collect(func(r Runtime) []string {
		if r.Headless == nil {
			return nil
		}
		return []string{r.Name}
	})
}

// ReadAnyOutput serves a command that wraps one of the clients, and passes its output on.
func ReadAnyOutput(output []byte) Outcome {
	for _, runtime := range All() {
		if runtime.Headless == nil {
			continue
		}
		if outcome := runtime.Headless.Read(output, nil); outcome.Tokens > 0 || outcome.Cost > 0 {
			return Outcome{Tokens: max(outcome.Tokens, 0), Cost: max(outcome.Cost, 0), Failed: outcome.Failed}
		}
	}
	return Outcome{}
}

// jsonLines decodes the lines that are JSON of a type, and passes over whatever else a client prints.
func jsonLines[T any](output []byte) []T {
	var decoded []T
	for line := range bytes.Lines(output) {
		var value T
		if json.Unmarshal(line, &value) == nil {
			decoded = append(decoded, value)
		}
	}
	return decoded
}
