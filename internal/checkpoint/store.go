package checkpoint

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

const (
	folder    = planning.LocalDir + "/checkpoints"
	extension = ".json.gz"
	// contentExtension marks a file's content, which several checkpoints may share.
	contentExtension = ".gz"
	draftName        = "draft"
)

// store is the folder of a project's checkpoints.
type store struct {
	project *project.Project
	home    *planning.Store
	// durable makes each write survive a power cut, at a cost that only a restore needs to pay.
	durable bool
}

// openStore uses the temporary folder for a project in which zl leaves no trace.
func openStore(p *project.Project) (*store, error) {
	if p.Store.Exists(planning.Dir) {
		return &store{project: p, home: p.Store}, nil
	}
	temp, err := p.TempDir()
	if err != nil {
		return nil, err
	}
	home, err := planning.At(temp)
	if err != nil {
		return nil, err
	}
	return &store{project: p, home: home}, nil
}

func (s *store) path(name string) string { return s.home.Path(folder + "/" + name) }

// lock must be held for any write.
func (s *store) lock(ctx context.Context) (unlock func(), err error) {
	if _, err := s.home.Folder(folder); err != nil {
		return nil, err
	}
	return s.home.Lock(ctx, "checkpoints", nil)
}

func (s *store) ids() []int {
	entries, _ := os.ReadDir(s.home.Path(folder)) // absent before the first check
	var ids []int
	for _, entry := range entries {
		number, isCheckpoint := strings.CutSuffix(entry.Name(), extension)
		if id, err := strconv.Atoi(number); err == nil && isCheckpoint {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (s *store) nextID() int { return slices.Max(append(s.ids(), 0)) + 1 }

// all passes over a checkpoint that cannot be read. Asking for it by its id says so.
func (s *store) all() []*checkpoint {
	var all []*checkpoint
	for _, id := range s.ids() {
		if c, err := s.read(id); err == nil {
			all = append(all, c)
		}
	}
	return all
}

// latest returns nil if there is none that can be read.
func (s *store) latest() *checkpoint {
	c, _ := s.read(s.nextID() - 1)
	return c
}

func (s *store) read(id int) (*checkpoint, error) {
	var c checkpoint
	err := s.decompress(strconv.Itoa(id)+extension, func(r io.Reader) error { return json.NewDecoder(r).Decode(&c) })
	if err != nil || c.Version != project.LocalVersion {
		return nil, fault.Failed("invalid_record", "this zl cannot read checkpoint %d", id).Then("zl checkpoint list")
	}
	return &c, nil
}

func (s *store) write(c *checkpoint) error {
	return s.compress(strconv.Itoa(c.ID)+extension, func(w io.Writer) error { return json.NewEncoder(w).Encode(c) })
}

func (s *store) decompress(name string, read func(io.Reader) error) error {
	file, err := os.Open(s.path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return read(content)
}

// compress writes a file whole or not at all.
func (s *store) compress(name string, write func(io.Writer) error) error {
	draft, err := os.OpenFile(s.path(draftName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer draft.Close()
	compressed, _ := gzip.NewWriterLevel(draft, gzip.BestSpeed) // the level is valid
	if err := write(compressed); err != nil {
		return err
	}
	if err := compressed.Close(); err != nil {
		return err
	}
	if s.durable {
		if err := draft.Sync(); err != nil {
			return err
		}
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), filepath.Join(filepath.Dir(draft.Name()), name))
}
