package replayfolder

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	created, read, written, changed windows.Filetime
	attributes, _                   uint32
}

func openFolder(path string) (*os.File, error) { return os.Open(path) }

func entryIn(dir *os.File, name string) (entry, error) {
	return entryAt(filepath.Join(dir.Name(), name))
}

func entryAt(path string) (entry, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return entry{}, err
	}
	changed, err := changeTime(path)
	if err != nil {
		return entry{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	found := entry{name: info.Name(), mode: info.Mode(), size: info.Size(), changed: changed.UnixNano()}
	found.stamp = stampOf(changed, uint64(info.ModTime().UnixNano()), info.Size())
	return found, nil
}

func changeTime(path string) (time.Time, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return time.Time{}, err
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const flags = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shared, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return time.Time{}, err
	}
	defer windows.CloseHandle(handle)
	var info basicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	return time.Unix(0, info.changed.Nanoseconds()), err
}
