package replayfolder

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// stamp changes whenever a file does. It rests on the time of the last change to the inode, which no program can set.
// The zero stamp is that of no file.
type stamp uint64

func stampOf(changed time.Time, inode uint64, size int64) stamp {
	const oddMultiplier = 0x9e3779b97f4a7c15
	mixed := uint64(changed.UnixNano())
	mixed = mixed*oddMultiplier + inode
	mixed = mixed*oddMultiplier + uint64(size)
	return stamp(max(mixed, 1))
}

// entry is a name in a folder. A link is not followed.
type entry struct {
	name string
	mode fs.FileMode
	size int64
	// changed is in nanoseconds since 1970.
	changed int64
	stamp   stamp
}

// readEntries lists a folder in the order of its names, less what vanishes meanwhile.
func readEntries(path string) ([]entry, error) {
	dir, err := openFolder(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	entries := make([]entry, 0, len(names))
	for _, name := range names {
		found, err := entryIn(dir, name)
		if os.IsNotExist(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, found)
	}
	return entries, nil
}

func hasEntry(entries []entry, name string) bool {
	_, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	return found
}
