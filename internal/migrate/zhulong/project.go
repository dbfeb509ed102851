// Package zhulong reads what Zhulong 0.1 stored in a project, and puts it in zl's terms. It writes nothing.
package zhulong

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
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
	data, _ := datafile.Read(store.Path(planning.ConfigFile)) // no file, no Zhulong
	return Wrote(data)
}

// Wrote is Configured for the content of a config.json.
func Wrote(config []byte) bool {
	return bytes.Contains(config, []byte(`"command_facade"`)) && !bytes.Contains(config, []byte(`"version"`))
}

// Refusal is the error for a command that would have to ignore Zhulong's records.
func Refusal() *fault.Error {
	return fault.Failed("not_migrated", "this project holds Zhulong's records, which need zl migrate").Then("zl migrate --dry-run, then zl migrate")
}

// Active returns the id that one of the two files names, or "".
func Active(store *planning.Store, file string) (string, error) {
	var active struct{ ID string }
	_, err := read(store, file, &active)
	return idFor(active.ID), err
}

// read decodes a JSON file, and reports whether it is Zhulong's. zl's files of the same names have a version.
func read(store *planning.Store, name string, into any) (bool, error) {
	data, err := datafile.Read(store.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	file, err := datafile.Parse(name, data)
	if err != nil || file.Has("version") {
		return false, err
	}
	if err := json.Unmarshal([]byte(text.Decode(data)), into); err != nil {
		return false, file.Invalid(nil, "this is not as Zhulong writes it: %v", err)
	}
	return true, nil
}

// unmigrated lists a file in each folder of dir that has no ledger beside it.
func unmigrated(store *planning.Store, dir, base string) (names []string) {
	entries, _ := os.ReadDir(store.Path(dir)) // no folder, no records
	for _, entry := range entries {
		if folder := path.Join(dir, entry.Name()); entry.IsDir() && !store.Exists(folder+"/events.jsonl") {
			names = append(names, folder+"/"+base)
		}
	}
	return names
}

// idFor keeps an id, unless it could not name a folder everywhere.
func idFor(id string) string {
	if id == "" || workflow.CheckID(id) == nil {
		return id
	}
	return strings.TrimPrefix(fmt.Sprintf("%s-%.6s", text.Slug(id, 48), text.Digest(id)), "-")
}

// Skills lists the skill files that Zhulong installed where it did by default.
func Skills(root string) (files []string) {
	home, _ := os.UserHomeDir()
	for _, dir := range []string{cmp.Or(os.Getenv("CODEX_HOME"), home+"/.codex"), home + "/.claude", root + "/.github"} {
		names, _ := doublestar.Glob(os.DirFS(dir), "{skills/zl-*/SKILL.md,prompts/zl-*.prompt.md}") // the pattern is valid
		for _, name := range names {
			if data, _ := datafile.Read(filepath.Join(dir, name)); bytes.Contains(data, []byte("Zhulong Local Runtime Contract")) {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return files
}
