// Package fault defines the errors that zl shows to people and agents. Each
// has a stable code, a message that names the cause, and the command to run next.
package fault

import (
	"errors"
	"fmt"
)

// Kind says whose problem an error is. Its values are zl's exit codes.
type Kind int

// The kinds of error.
const (
	KindFailed      Kind = 1
	KindUsage       Kind = 2
	KindEnvironment Kind = 3
	KindBug         Kind = 70
)

// Error is a refusal or failure that its reader can act on.
type Error struct {
	Kind      Kind
	Code      string
	Message   string
	Next      string
	Retryable bool
}

func (e *Error) Error() string { return e.Message }

// Then sets the next step.
func (e *Error) Then(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

// Retry marks an error that may go away if the same command is run again.
func (e *Error) Retry() *Error {
	e.Retryable = true
	return e
}

// Failed reports work that is blocked, or input that cannot be used.
func Failed(code, format string, args ...any) *Error {
	return &Error{Kind: KindFailed, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Usage reports a command line that makes no sense.
func Usage(format string, args ...any) *Error {
	return &Error{Kind: KindUsage, Code: "usage", Message: fmt.Sprintf(format, args...)}
}

// Environment reports something missing from the machine.
func Environment(code, format string, args ...any) *Error {
	return &Error{Kind: KindEnvironment, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is an Error with the given code.
func Is(err error, code string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
