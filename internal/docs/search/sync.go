package search

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/docs/extract"
	"github.com/zl/zl/internal/docs/prose"
)

const (
	// alwaysHashed is the size up to which a file is hashed at every sync.
	alwaysHashed = 1 << 20
	// lightFileLimit is how many files a light sync may read.
	lightFileLimit = 200
)

// ErrTooMuch says that a light sync would have had to do heavy work.
var ErrTooMuch = errors.New("the index is too far behind")

// Sync says how to bring the index up to date.
type Sync struct {
	Root   string
	Paths  []string
	Reader *extract.Reader
	// Progress, if set, is called before each changed file is read.
	Progress func(done, total int)
	// Content, if set, gives the text that is indexed in place of each file's.
	Content func(name string) []byte
	// Light refuses with ErrTooMuch rather than read PDFs or many files.
	Light bool
}

// Sync indexes what has changed, and returns the documents in the order of s.Paths.
func (x *Index) Sync(ctx context.Context, s Sync) ([]Document, error) {
	outdated, err := x.indexed(ctx)
	if err != nil {
		return nil, err
	}
	documents := make([]Document, len(s.Paths))
	var changed []*Document
	for i, name := range s.Paths {
		old, isIndexed := outdated[name]
		present := s.identify(name, old)
		if isIndexed && present.SHA256 == old.SHA256 && present.stamp == old.stamp {
			documents[i] = old
			delete(outdated, name)
			continue
		}
		documents[i] = present
		changed = append(changed, &documents[i])
		isHeavy := len(changed) > lightFileLimit || strings.EqualFold(path.Ext(name), ".pdf")
		if s.Light && isHeavy {
			return nil, ErrTooMuch
		}
	}
	if len(changed) == 0 && len(outdated) == 0 {
		return documents, nil
	}
	if err := x.replace(ctx, s, outdated, changed); err != nil {
		return nil, err
	}
	return documents, nil
}

// replace removes the outdated documents and adds the changed ones, in one transaction.
// It sets the Problem of each that cannot be read.
func (x *Index) replace(ctx context.Context, s Sync, outdated map[string]Document, changed []*Document) error {
	tx, err := x.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	w, err := newWriter(ctx, tx)
	if err != nil {
		return err
	}
	for _, document := range outdated {
		if err := w.remove(document); err != nil {
			return fmt.Errorf("removing %s: %w", document.Path, err)
		}
	}
	for done, document := range changed {
		if s.Progress != nil {
			s.Progress(done, len(changed))
		}
		lines, err := s.read(document.Path)
		if err != nil {
			document.Problem = strings.ReplaceAll(err.Error(), s.Root+string(filepath.Separator), "")
		}
		if err := w.add(*document, lines); err != nil {
			return fmt.Errorf("adding %s: %w", document.Path, err)
		}
	}
	return tx.Commit()
}

// identify hashes a file. Only a large one is trusted to be unchanged by its size and time.
// A file that cannot be loaded gets no hash, and its problem is recorded when it is read.
func (s Sync) identify(name string, old Document) Document {
	document := Document{Path: name, stamp: s.Reader.Encoding}
	if info, err := os.Stat(filepath.Join(s.Root, name)); err == nil && info.Size() > alwaysHashed {
		document.stamp += fmt.Sprintf(" %d %d", info.Size(), info.ModTime().UnixNano())
		if document.stamp == old.stamp {
			return old
		}
	}
	if data, err := s.load(name); err == nil {
		sum := sha256.Sum256(data)
		document.SHA256 = hex.EncodeToString(sum[:])
	}
	return document
}

func (s Sync) read(name string) ([]prose.Line, error) {
	data, err := s.load(name)
	if err != nil {
		return nil, err
	}
	return s.Reader.Read(name, data)
}

func (s Sync) load(name string) ([]byte, error) {
	if s.Content != nil {
		return s.Content(name), nil
	}
	return extract.Load(filepath.Join(s.Root, name))
}
