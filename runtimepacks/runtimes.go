// Package runtimepacks puts zl inside the coding agents. It owns the skills and the installer,
// and reads and answers the hooks of every runtime through one interface.
//
// Begin with [Named]. [Runtime.Read] then turns that agent's payload into a [Call].
package runtimepacks

import "github.com/zl/zl/internal/agent/runtimes"

// Event is a moment at which a runtime calls zl.
type Event string

// The events.
const (
	SessionStart = Event(runtimes.SessionStart)
	Prompt       = Event(runtimes.Prompt)
	PreTool      = Event(runtimes.PreTool)
	Stop         = Event(runtimes.Stop)
)

// Events lists the events in the order of a session.
func Events() []Event {
	var events []Event
	for _, event := range runtimes.Events() {
		events = append(events, Event(event))
	}
	return events
}

// Runtime is a coding agent that zl can be installed into.
type Runtime struct {
	Name string

	_ [0]func() // keeps the type incomparable, so that it can gain any field
}

// Runtimes lists the supported runtimes.
func Runtimes() []Runtime {
	var all []Runtime
	for _, name := range runtimes.Names() {
		all = append(all, Runtime{Name: name})
	}
	return all
}

// Named looks a runtime up by its name or a synonym.
func Named(name string) (Runtime, bool) {
	descriptor, known := runtimes.Named(name)
	return Runtime{Name: descriptor.Name}, known
}

// TrustStep names what the user must do before the runtime will run a project's
// hooks, going by the runtime's own settings in home.
func (r Runtime) TrustStep(home, root string) string {
	return describe(r.Name).TrustStep(home, root)
}

func describe(name string) runtimes.Runtime {
	if descriptor, known := runtimes.Named(name); known {
		return descriptor
	}
	return runtimes.Unknown(name)
}
