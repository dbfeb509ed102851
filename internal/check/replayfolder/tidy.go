package replayfolder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// keptFolders is how many projects keep their replay folder.
	keptFolders = 6
	keptUnused  = 7 * 24 * time.Hour
)

// otherFolder is the replay folder of another project.
type otherFolder struct {
	home     string
	lastUsed time.Time
	orphaned bool
}

// tidyOthers removes the replay folders of projects that are gone, or were not checked lately.
// What it cannot remove is left for the next time.
func (f *Folder) tidyOthers() {
	others := f.others()
	slices.SortFunc(others, func(a, b otherFolder) int { return b.lastUsed.Compare(a.lastUsed) })
	kept := 1
	for _, other := range others {
		if kept < keptFolders && !other.orphaned && time.Since(other.lastUsed) < keptUnused {
			kept++
			continue
		}
		other.removeIfIdle()
	}
}

func (f *Folder) others() []otherFolder {
	parent := filepath.Dir(f.home)
	names, _ := fs.Glob(os.DirFS(parent), "zl-*")
	var others []otherFolder
	for _, name := range names {
		home := filepath.Join(parent, name)
		if info, err := os.Lstat(home); err != nil || !info.IsDir() || home == f.home {
			continue
		}
		origin, err := os.ReadFile(filepath.Join(home, originFile))
		if err != nil {
			continue
		}
		used, err := os.Stat(filepath.Join(home, originFile))
		if err != nil {
			continue
		}
		_, err = os.Stat(string(origin))
		others = append(others, otherFolder{home: home, lastUsed: used.ModTime(), orphaned: os.IsNotExist(err)})
	}
	return others
}

func (o otherFolder) removeIfIdle() {
	// Only the owner can change the mode, so this passes over the folders of other users.
	if os.Chmod(o.home, 0o700) != nil {
		return
	}
	lock := flock.New(filepath.Join(o.home, lockFile))
	if locked, _ := lock.TryLock(); !locked {
		return
	}
	defer lock.Close()
	if removeAll(filepath.Join(o.home, copyFolder)) == nil {
		_ = os.Remove(filepath.Join(o.home, copiesFile))
		_ = os.Remove(filepath.Join(o.home, originFile))
	}
}

// removeAll also copes with the read-only folders that some tools leave.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
