package workflow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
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

// catalog lists every workflow, in no particular order.
func catalog(store *planning.Store) ([]listing, error) {
	ids, err := unsortedNames(store.Path(workflowsDir))
	if err != nil {
		return nil, unlistable(workflowsDir, err)
	}
	known := readCatalog(store, len(ids))
	listings := make([]listing, 0, len(ids))
	newlyEnded := false
	for _, id := range ids {
		if l, ok := known[id]; ok {
			listings = append(listings, l)
			continue
		}
		if l, ok := readListing(store, id); ok {
			listings = append(listings, l)
			newlyEnded = newlyEnded || l.ended
		}
	}
	if newlyEnded && len(listings) >= worthACatalog {
		writeCatalog(store, listings)
	}
	return listings, nil
}

// unsortedNames lists a folder faster than os.ReadDir does. A folder that does not exist is empty.
func unsortedNames(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(0)
}

func readCatalog(store *planning.Store, expected int) map[string]listing {
	data, _ := store.Read(catalogFile) // without it, the ledgers themselves are read
	rows, isCurrent := strings.CutPrefix(string(data), catalogHeader)
	if !isCurrent {
		return nil
	}
	known := make(map[string]listing, expected)
	for row := range strings.SplitSeq(rows, "\n") {
		id, rest, _ := strings.Cut(row, "\t")
		millis, grant, _ := strings.Cut(rest, "\t")
		if at, err := strconv.ParseInt(millis, 10, 64); err == nil {
			known[id] = listing{id: id, grant: grant, workedAt: at, ended: true}
		}
	}
	return known
}

func writeCatalog(store *planning.Store, listings []listing) {
	rows := []byte(catalogHeader)
	for _, l := range listings {
		if l.ended && !l.damaged {
			rows = fmt.Appendf(rows, "%s\t%d\t%s\n", l.id, l.workedAt, l.grant)
		}
	}
	_ = store.Write(catalogFile, rows) // a checkout that cannot be written to is only slower
}

// readListing reports false for a name that is no workflow. A ledger that cannot be read is listed as damaged.
func readListing(store *planning.Store, id string) (listing, bool) {
	if CheckID(id) != nil {
		return listing{}, false
	}
	ledger, err := store.Read(ledgerFile(id))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return listing{}, false
	}
	if err != nil {
		return listing{id: id, damaged: true}, true
	}
	return skim(id, ledger), true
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
		if err := json.Unmarshal(line, &last); err != nil {
			l.damaged = true
		} else if last.Type == (*Waived)(nil).eventType() {
			continue // a review may come long after the work
		}
		l.workedAt = last.At.UnixMilli()
		l.ended = last.Type == (*Completed)(nil).eventType() || last.Type == (*Abandoned)(nil).eventType()
		break
	}
	return l
}
