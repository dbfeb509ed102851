package execute

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// keptRuns is how many runs keep their log and their result.
const keptRuns = 100

// Logs is the folder that holds the output and the result of recent runs.
type Logs struct{ Dir string }

// Path returns where a run's output is.
func (l Logs) Path(id string) string { return l.file(id, ".log") }

// Save keeps a result beside its log.
func (l Logs) Save(result Result) error { return result.Save(l.file(result.ID, ".json")) }

// Load returns a run's result, if it is still on this machine.
func (l Logs) Load(id string) (Result, bool) { return Load(l.file(id, ".json")) }

// file keeps an id from a record from leading out of the folder.
func (l Logs) file(id, extension string) string {
	return filepath.Join(l.Dir, filepath.Base(id)+extension)
}

func (l Logs) create(id string) (*os.File, error) {
	if err := os.MkdirAll(l.Dir, 0o755); err != nil {
		return nil, err
	}
	Prune(l.Dir, 2*keptRuns)
	return os.OpenFile(l.Path(id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// Prune keeps the newest files of a cache folder. What it cannot remove is left for the next time.
func Prune(dir string, keep int) {
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) <= keep {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(keep, len(files)):] {
		_ = os.Remove(filepath.Join(dir, file.Name()))
	}
}
