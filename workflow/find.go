package workflow

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/planning"
)

// IDs is ListIDs, but gives none where they cannot be listed. A caller that decides anything uses ListIDs.
func IDs(store *planning.Store) []string {
	ids, _ := ListIDs(store)
	return ids
}

// ListIDs lists the folders that may hold workflows.
func ListIDs(store *planning.Store) ([]string, error) { return folders(store, workflowsDir) }

// folders lists the folders in dir whose names are ids. A dir that does not exist has none.
func folders(store *planning.Store, dir string) ([]string, error) {
	entries, err := os.ReadDir(store.Path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unlistable(dir, err)
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && CheckID(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func unlistable(dir string, err error) error {
	return fault.Environment("unreadable_folder", "the records in %s cannot be listed: %v", dir, err).
		Then("make %s a folder that you can read, or restore it from git", dir)
}

// Latest is LatestID, but gives "" where workflows cannot be listed. A caller that decides anything uses LatestID.
func Latest(store *planning.Store) string {
	id, _ := LatestID(store)
	return id
}

// LatestID returns the id of the workflow that was worked on last, or "" if there is none.
func LatestID(store *planning.Store) (string, error) {
	listings, err := catalog(store)
	if err != nil {
		return "", err
	}
	var latest listing
	for _, l := range listings {
		if l.damaged {
			return l.id, nil // opening it will say what is wrong
		}
		winsTie := l.workedAt == latest.workedAt && l.id < latest.id
		if l.workedAt > latest.workedAt || winsTie {
			latest = l
		}
	}
	return latest.id, nil
}

// Under reads the workflows that were begun under a grant, oldest first.
func Under(store *planning.Store, grant string) ([]*Workflow, error) {
	listings, err := catalog(store)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, l := range listings {
		grantUnknown := l.damaged && l.grant == ""
		if l.grant == grant || grantUnknown && mayMention(store, l.id, grant) {
			ids = append(ids, l.id)
		}
	}
	slices.Sort(ids)
	return openAll(store, ids)
}

// Find reads the workflows whose ledger mentions word in any letter case, oldest first. The empty word finds all.
func Find(store *planning.Store, word string) ([]*Workflow, error) {
	ids, err := ListIDs(store)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !mayMention(store, id, word) })
	return openAll(store, ids)
}

// mayMention is true of a ledger that cannot be read, so that opening it reports the fault.
func mayMention(store *planning.Store, id, word string) bool {
	data, err := store.Read(ledgerFile(id))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return word == "" || bytes.Contains(bytes.ToLower(data), bytes.ToLower([]byte(word)))
}

func openAll(store *planning.Store, ids []string) ([]*Workflow, error) {
	var found []*Workflow
	for _, id := range ids {
		w, err := Open(store, id)
		if err != nil {
			return nil, err
		}
		found = append(found, w)
	}
	slices.SortStableFunc(found, func(a, b *Workflow) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return found, nil
}
