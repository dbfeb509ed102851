package git

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"
)

// crowdedEntries is how many entries a folder must have in the index for a copy without them to pay.
const crowdedEntries = 1000

// The layout of an index. See gitformat-index(5).
const (
	indexVersion2       = "DIRC\x00\x00\x00\x02"
	indexVersion3       = "DIRC\x00\x00\x00\x03"
	entryCountOffset    = len(indexVersion2)
	indexHeaderSize     = entryCountOffset + 4
	smallestEntry       = 64
	statSize            = 40
	flagsSize           = 2
	extendedFlag        = 0x4000
	nameLengthMask      = 0xFFF
	extensionHeaderSize = 8
)

// slimIndex writes a copy of git's index without a crowded folder, such as years of zl's records, which every git
// command would otherwise load. It returns the copy's path, or "" where the real index must serve: when the folder is
// small, or the index is compressed, split or sparse, or when anything goes wrong.
func (r *Repo) slimIndex(folder string) string {
	file, err := os.Open(filepath.Join(r.gitDir, "index"))
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < crowdedEntries*smallestEntry {
		return ""
	}
	checksum := r.newHash()
	slim := withoutFolder(bufio.NewReaderSize(file, 1<<16), checksum.Size(), r.Prefix+folder+"/")
	if slim == nil {
		return ""
	}
	checksum.Write(slim)
	// Git distrusts the entries that are no older than their index, so the copy must have the same age.
	name, err := writeTempIndex(checksum.Sum(slim), info.ModTime())
	if err != nil {
		return ""
	}
	return name
}

func writeTempIndex(content []byte, modified time.Time) (string, error) {
	file, err := os.CreateTemp("", "zl-index-")
	if err != nil {
		return "", err
	}
	_, writeErr := file.Write(content)
	closeErr := file.Close()
	timeErr := os.Chtimes(file.Name(), modified, modified)
	if err := errors.Join(writeErr, closeErr, timeErr); err != nil {
		os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// withoutFolder returns an index's header and its entries outside a crowded folder, or nil.
func withoutFolder(index *bufio.Reader, idSize int, folder string) []byte {
	slim := make([]byte, indexHeaderSize)
	if _, err := io.ReadFull(index, slim); err != nil {
		return nil
	}
	if version := string(slim[:entryCountOffset]); version != indexVersion2 && version != indexVersion3 {
		return nil
	}
	entries := binary.BigEndian.Uint32(slim[entryCountOffset:])
	prefix := []byte(folder)
	var dropped uint32
	for range entries {
		entry, name := peekEntry(index, idSize)
		switch {
		case entry == nil:
			return nil
		case bytes.HasPrefix(name, prefix):
			dropped++
		case dropped < crowdedEntries && bytes.Compare(name, prefix) > 0:
			return nil // entries are sorted, so the folder has no more
		default:
			slim = append(slim, entry...)
		}
		_, _ = index.Discard(len(entry)) // it has been peeked at
	}
	if dropped < crowdedEntries || !onlyOptionalExtensions(index, idSize) {
		return nil
	}
	binary.BigEndian.PutUint32(slim[entryCountOffset:], entries-dropped)
	return slim
}

// peekEntry returns the next entry and the path in it. It returns nil for one that is cut off or has a very long path.
func peekEntry(index *bufio.Reader, idSize int) (entry, name []byte) {
	nameStart := statSize + idSize + flagsSize
	head, err := index.Peek(nameStart)
	if err != nil {
		return nil, nil
	}
	flags := binary.BigEndian.Uint16(head[nameStart-flagsSize:])
	if flags&nameLengthMask == nameLengthMask {
		return nil, nil
	}
	if flags&extendedFlag != 0 {
		nameStart += flagsSize
	}
	nameEnd := nameStart + int(flags&nameLengthMask)
	paddedEnd := (nameEnd + 8) &^ 7 // one to eight NULs fill the entry to a multiple of eight
	entry, err = index.Peek(paddedEnd)
	if err != nil {
		return nil, nil
	}
	return entry, entry[nameStart:nameEnd]
}

// onlyOptionalExtensions reports whether git can do without all that follows the entries.
func onlyOptionalExtensions(index *bufio.Reader, idSize int) bool {
	for {
		head, _ := index.Peek(idSize + 1) // short at the end
		if len(head) <= idSize {
			return len(head) == idSize // the checksum
		}
		optional := 'A' <= head[0] && head[0] <= 'Z'
		if !optional {
			return false
		}
		size := binary.BigEndian.Uint32(head[4:])
		if _, err := index.Discard(extensionHeaderSize + int(size)); err != nil {
			return false
		}
	}
}
