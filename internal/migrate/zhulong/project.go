// Package zhulong reads what Zhulong 0.1 stored in a project, and puts it in zl's terms. It writes nothing.
package zhulong

import (
	"bytes"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/planning"
)

// The files that name Zhulong's active workflow and grant.
const (
	ActiveWorkflow = planning.Dir + "/workflows/ACTIVE.json"
	ActiveGrant    = planning.Dir + "/goals/ACTIVE.json"
)

// Governs reports whether Zhulong has begun work in a project that is not migrated yet.
func Governs(store *planning.Store) bool {
	return store.Exists(ActiveWorkflow) || store.Exists(ActiveGrant)
}

// Configured reports whether config.json is as Zhulong wrote it, without a version.
func Configured(store *planning.Store) bool {
	data, _ := datafile.Read(store.Path(planning.ConfigFile)) // reading the settings reports a file that cannot be read
	return Wrote(data)
}

// Wrote is Configured for the content of a config.json.
func Wrote(config []byte) bool {
	return bytes.Contains(config, []byte(`"command_facade"`)) && !bytes.Contains(config, []byte(`"version"`))
}

// Refusal is the error for a command that would have to ignore Zhulong's records.
func Refusal() *fault.Error {
	return fault.Failed("not_migrated", "this project holds Zhulong's records, which need zl migrate").
		Then("zl migrate --dry-run, then zl migrate")
}

// Active returns the id that ActiveWorkflow or ActiveGrant names, or "".
func Active(store *planning.Store, file string) (string, error) {
	var active struct{ ID string }
	if _, err := read(store, file, &active); err != nil {
		return "", err
	}
	return idFor(active.ID), nil
}
