//go:build unix

package replayfolder

import (
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// openFolder passes O_NONBLOCK, which spares the four system calls with which os.Open sets and clears it.
func openFolder(path string) (*os.File, error) {
	return os.OpenFile(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
}

// entryIn asks relative to the open folder, which costs half as much as os.Lstat does.
func entryIn(dir *os.File, name string) (entry, error) { return entryFrom(int(dir.Fd()), name) }

func entryAt(path string) (entry, error) { return entryFrom(unix.AT_FDCWD, path) }

func entryFrom(dir int, name string) (entry, error) {
	var stat unix.Stat_t
	err := unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	for err == unix.EINTR {
		err = unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return entry{}, &fs.PathError{Op: "lstat", Path: name, Err: err}
	}
	mode := fs.FileMode(stat.Mode).Perm()
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	changed := time.Unix(stat.Ctim.Unix())
	return entry{name: name, mode: mode, size: stat.Size, changed: changed.UnixNano(), stamp: stampOf(changed, stat.Ino, stat.Size)}, nil
}
