package zhulong

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// read decodes a JSON file, and reports whether it is there and is Zhulong's. zl's files of the same names have a version.
func read(store *planning.Store, name string, into any) (found bool, err error) {
	data, err := datafile.Read(store.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	file, err := datafile.Parse(name, data)
	if err != nil {
		return false, err
	}
	if file.Has("version") {
		return false, nil
	}
	if err := json.Unmarshal([]byte(text.Decode(data)), into); err != nil {
		return false, file.Invalid(nil, "this is not as Zhulong writes it: %v", err)
	}
	return true, nil
}

// list returns the entries of a folder that need not exist.
func list(store *planning.Store, dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(store.Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("looking for Zhulong's records: %w", err)
	}
	return entries, nil
}

// unmigrated names the file base in each folder of dir that has no ledger yet.
func unmigrated(store *planning.Store, dir, base string) ([]string, error) {
	entries, err := list(store, dir)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		folder := path.Join(dir, entry.Name())
		if entry.IsDir() && !store.Exists(folder+"/events.jsonl") {
			names = append(names, folder+"/"+base)
		}
	}
	return names, nil
}

func incomplete(file, lacking string) error {
	return fault.Failed("invalid_file", "%s:1: it lacks %s", file, lacking).Then("correct it, or move its folder away")
}

// idFor keeps an id, unless it could not name a folder everywhere.
func idFor(id string) string {
	if id == "" || workflow.CheckID(id) == nil {
		return id
	}
	digest := text.Digest(id)[:6]
	if slug := text.Slug(id, 48); slug != "" {
		return slug + "-" + digest
	}
	return digest
}
