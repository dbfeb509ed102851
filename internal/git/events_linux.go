package git

import (
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// folderEvents collects the names of what changes in some folders. The kernel queues an event before the call that caused
// it returns, so take misses nothing that has already happened. Libraries that deliver events on a channel cannot say that.
type folderEvents struct {
	descriptor int
	folders    map[uint32]string
	// limit leaves most of the user's watches to other programs, the tests among them.
	limit int
}

func newFolderEvents() (*folderEvents, error) {
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	if err != nil {
		return nil, err
	}
	allowed, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil {
		return nil, err
	}
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	return &folderEvents{descriptor: descriptor, folders: map[uint32]string{}, limit: allowed / 4}, nil
}

func (e *folderEvents) close() { _ = unix.Close(e.descriptor) }

// add watches the folder at path, and lists the folders in it. It names these, and later the events, after prefix.
func (e *folderEvents) add(path, prefix string) ([]string, error) {
	dir, err := os.OpenFile(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if len(e.folders) >= e.limit || !isLocal(dir) {
		return nil, errors.ErrUnsupported
	}
	const changes = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MOVE_SELF
	id, err := unix.InotifyAddWatch(e.descriptor, path, changes)
	if err != nil {
		return nil, err
	}
	e.folders[uint32(id)] = prefix
	if hasNoSubfolders(dir) {
		return nil, nil
	}
	entries, err := dir.ReadDir(-1)
	var inner []string
	for _, entry := range entries {
		if entry.IsDir() {
			inner = append(inner, prefix+entry.Name())
		}
	}
	return inner, err
}

// hasNoSubfolders saves reading most folders. A folder's links are its name, its "." and the ".." of each subfolder.
// A file system that does not count them says 1.
func hasNoSubfolders(dir *os.File) bool {
	var stat unix.Stat_t
	return unix.Fstat(int(dir.Fd()), &stat) == nil && stat.Nlink == 2
}

// isLocal reports whether only this kernel writes to a folder. It hears nothing of edits made across a network or by a host.
func isLocal(dir *os.File) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(int(dir.Fd()), &system) != nil {
		return false
	}
	local := []uint32{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC}
	return slices.Contains(local, uint32(system.Type))
}

// take returns the names that have changed since the last call, and whether those are all the changes.
func (e *folderEvents) take() (names []string, complete bool) {
	buffer := make([]byte, 64<<10)
	for {
		size, err := unix.Read(e.descriptor, buffer)
		if err != nil {
			slices.Sort(names)
			return slices.Compact(names), errors.Is(err, unix.EAGAIN)
		}
		for events := buffer[:size]; len(events) > 0; {
			id := binary.NativeEndian.Uint32(events)
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
			name := unix.ByteSliceToString(events[unix.SizeofInotifyEvent:end])
			if name == "" { // the queue overflowed, or the event is about a watched folder itself
				return nil, false
			}
			names = append(names, e.folders[id]+name)
			events = events[end:]
		}
	}
}
