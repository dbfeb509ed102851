package workflow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zl/zl/planning"
)

// An ended workflow never changes, so where there are many, this file saves reading their ledgers again.
const (
	catalogFile   = planning.LocalDir + "/ended.tsv"
	catalogHeader = "version 1\n"
	worthACatalog = 100
)

// listing is what questions about all workflows need to know of each.
type listing struct {
	id, grant string
	// workedAt is in Unix milliseconds.
	workedAt       int64
	ended, damaged bool
}

func ledgerFile(id string) string { return workflowsDir + "/" + id + "/events.jsonl" }

func catalog(store *planning.Store) []listing {
	dir, err := os.Open(store.Path(workflowsDir))
	if err != nil {
		return nil
	}
	defer dir.Close()
	ids, _ := dir.Readdirnames(0) // what was read before a failure still counts
	known := make(map[string]string, len(ids))
	data, _ := store.Read(catalogFile) // it is made again
	if rows, current := strings.CutPrefix(string(data), catalogHeader); current {
		for row := range strings.SplitSeq(rows, "\n") {
			id, rest, _ := strings.Cut(row, "\t")
			known[id] = rest
		}
	}
	listings, news := make([]listing, 0, len(ids)), false
	for _, id := range ids {
		millis, grant, _ := strings.Cut(known[id], "\t")
		if at, err := strconv.ParseInt(millis, 10, 64); err == nil {
			listings = append(listings, listing{id: id, grant: grant, workedAt: at, ended: true})
		} else if ledger, err := store.Read(ledgerFile(id)); err == nil && CheckID(id) == nil {
			l := skim(id, ledger)
			listings, news = append(listings, l), news || l.ended
		}
	}
	if news && len(listings) >= worthACatalog {
		rows := []byte(catalogHeader)
		for _, l := range listings {
			if l.ended && !l.damaged {
				rows = fmt.Appendf(rows, "%s\t%d\t%s\n", l.id, l.workedAt, l.grant)
			}
		}
		_ = store.Write(catalogFile, rows) // a checkout that cannot be written to is only slower
	}
	return listings
}

// skim reads a ledger's first event and its last.
func skim(id string, ledger []byte) listing {
	l := listing{id: id}
	lines := bytes.Split(bytes.Trim(ledger, "\uFEFF \r\n"), []byte("\n"))
	var first struct{ Data struct{ Grant string } }
	if bytes.Contains(lines[0], []byte(`"grant"`)) {
		l.damaged = json.Unmarshal(lines[0], &first) != nil
	}
	if CheckID(first.Data.Grant) == nil {
		l.grant = first.Data.Grant
	}
	for _, line := range slices.Backward(lines) {
		var last struct {
			At   time.Time
			Type string
		}
		if json.Unmarshal(line, &last) != nil {
			l.damaged = true
		} else if last.Type == (*Waived)(nil).eventType() {
			continue // a review may come long after the work
		}
		l.workedAt, l.ended = last.At.UnixMilli(), last.Type == (*Completed)(nil).eventType() || last.Type == (*Abandoned)(nil).eventType()
		break
	}
	return l
}

// Latest returns the id of the workflow that was worked on last, or "".
func Latest(store *planning.Store) string {
	var latest listing
	for _, l := range catalog(store) {
		if l.damaged {
			return l.id // opening it will say what is wrong
		}
		if l.workedAt > latest.workedAt || l.workedAt == latest.workedAt && l.id < latest.id {
			latest = l
		}
	}
	return latest.id
}

// Under reads the workflows that were begun under a grant, oldest first.
func Under(store *planning.Store, grant string) ([]*Workflow, error) {
	var ids []string
	for _, l := range catalog(store) {
		if l.grant == grant || l.damaged && l.grant == "" && mentions(store, l.id, grant) {
			ids = append(ids, l.id)
		}
	}
	slices.Sort(ids)
	return openAll(store, ids)
}

// Find reads the workflows whose ledger mentions word in any letter case, oldest first. The empty word finds all.
func Find(store *planning.Store, word string) ([]*Workflow, error) {
	return openAll(store, slices.DeleteFunc(IDs(store), func(id string) bool { return !mentions(store, id, word) }))
}

func mentions(store *planning.Store, id, word string) bool {
	data, err := store.Read(ledgerFile(id))
	return !os.IsNotExist(err) && (word == "" || err != nil || bytes.Contains(bytes.ToLower(data), bytes.ToLower([]byte(word))))
}

func openAll(store *planning.Store, ids []string) (found []*Workflow, err error) {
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
