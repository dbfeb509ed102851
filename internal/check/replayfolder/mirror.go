package replayfolder

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The longest that a file system gives the same time to two changes, if it counts in seconds and if it counts more finely.
const (
	coarsestClock = 2 * time.Second
	fineClock     = 50 * time.Millisecond
)

// copies says, for each folder, which version of the user's files the copy was given. Whatever happens to either side
// afterwards changes a stamp, so a record that is old, or that a killed zl did not save, costs only some copying.
type copies map[string]folderCopies

// folderCopies holds three lists of the same length, in the order of the names.
type folderCopies struct {
	Folder  string
	Names   []string
	Sources []stamp
	Targets []stamp
}

func (c folderCopies) holds(source, target entry) bool {
	i, found := slices.BinarySearch(c.Names, source.name)
	return found && c.Sources[i] == source.stamp && c.Targets[i] == target.stamp
}

func (c *folderCopies) add(source entry, target stamp) {
	c.Names = append(c.Names, source.name)
	c.Sources = append(c.Sources, source.stamp)
	c.Targets = append(c.Targets, target)
}

// loadCopies takes a record that it cannot read for an empty one.
func loadCopies(path string) copies {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	decoder := gob.NewDecoder(file)
	loaded := copies{}
	for {
		var folder folderCopies
		err := decoder.Decode(&folder)
		if errors.Is(err, io.EOF) {
			return loaded
		}
		if err != nil || len(folder.Sources) != len(folder.Names) || len(folder.Targets) != len(folder.Names) {
			return nil
		}
		loaded[folder.Folder] = folder
	}
}

// save encodes one folder at a time, since gob holds a whole value in memory.
func (c copies) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	buffered := bufio.NewWriter(file)
	encoder := gob.NewEncoder(buffered)
	for _, folder := range c {
		if err := encoder.Encode(folder); err != nil {
			return err
		}
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return file.Close()
}

// mirror is one pass that makes the copy equal to the user's tree.
type mirror struct {
	*Folder
	// swapped holds the names that are left out, by their folder.
	swapped map[string][]string
	made    copies
}

func (m *mirror) syncFolder(ctx context.Context, dir *contents) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	present, err := m.sweep(dir)
	if err != nil {
		return err
	}
	if err := m.syncFiles(dir, present); err != nil {
		return err
	}
	for _, child := range dir.folders {
		if err := m.syncFolder(ctx, child); err != nil {
			return err
		}
	}
	return nil
}

// sweep makes a folder of the copy, removes what does not belong there, and lists what it had.
func (m *mirror) sweep(dir *contents) ([]entry, error) {
	target := m.target(dir.name)
	if err := makeFolder(target); err != nil {
		return nil, err
	}
	present, err := readEntries(target)
	if err != nil {
		return nil, err
	}
	for _, e := range present {
		if dir.folders[e.name] != nil || hasEntry(dir.files, e.name) {
			continue
		}
		if err := removeAll(filepath.Join(target, e.name)); err != nil {
			return nil, err
		}
	}
	return present, nil
}

// makeFolder also mends a folder that a test has closed, or replaced by a file or a link.
func makeFolder(path string) error {
	const mode = 0o755
	found, err := entryAt(path)
	if err == nil && found.mode.IsDir() {
		if found.mode.Perm() == mode {
			return nil
		}
		return os.Chmod(path, mode)
	}
	if err := removeAll(path); err != nil {
		return err
	}
	return os.Mkdir(path, mode)
}

func (m *mirror) syncFiles(dir *contents, present []entry) error {
	known := m.copies[dir.name]
	swapped := m.swapped[dir.name]
	made := folderCopies{
		Folder:  dir.name,
		Names:   make([]string, 0, len(dir.files)),
		Sources: make([]stamp, 0, len(dir.files)),
		Targets: make([]stamp, 0, len(dir.files)),
	}
	for _, file := range dir.files {
		for len(present) > 0 && present[0].name < file.name {
			present = present[1:]
		}
		isThere := len(present) > 0 && present[0].name == file.name
		isSwapped := slices.Contains(swapped, file.name)
		if isThere && !isSwapped && known.holds(file, present[0]) {
			made.add(file, present[0].stamp)
			continue
		}
		target := m.target(dir.name + file.name)
		if isThere {
			if err := removeAll(target); err != nil {
				return err
			}
		}
		if isSwapped {
			continue
		}
		if err := m.copy(dir, file); err != nil {
			return err
		}
		copied, err := entryAt(target)
		if err == nil && m.isSettled(file) {
			made.add(file, copied.stamp)
		}
	}
	m.made[dir.name] = made
	return nil
}

// isSettled reports whether a file was old enough, when it was surveyed, that any later change gave it another stamp.
func (f *Folder) isSettled(file entry) bool {
	changed := time.Unix(0, file.changed)
	if changed.Nanosecond() == 0 {
		return f.surveyed.Sub(changed) > coarsestClock
	}
	return f.surveyed.Sub(changed) > fineClock
}

// awaitTick returns once the file system gives a change a later time than it gave to all before.
func (f *Folder) awaitTick(ctx context.Context) error {
	probe := filepath.Join(f.home, clockFile)
	var first int64
	for start := time.Now(); time.Since(start) < 2*coarsestClock; time.Sleep(time.Millisecond) {
		if err := os.WriteFile(probe, []byte{0}, 0o600); err != nil {
			return err
		}
		written, err := entryAt(probe)
		if err != nil {
			return err
		}
		if first == 0 {
			first = written.changed
		}
		if written.changed > first || ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return fmt.Errorf("the file system of %s does not record when files change; point TMPDIR elsewhere", f.home)
}
