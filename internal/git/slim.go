package git

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"os"
)

// crowd is how many entries a folder must have in the index for a copy without them to pay.
const crowd = 1000

// slimIndex writes a copy of git's index without a crowded folder, such as years of zl's records, which every git
// command would otherwise load. It returns the copy's path, or "" where the real index must serve: when the folder is
// small, or the index is compressed, split or sparse.
func (r *Repo) slimIndex(folder string) string {
	file, err := os.Open(r.indexFile())
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < crowd*64 {
		return ""
	}
	hash := r.format.newHash()
	slim := withoutFolder(bufio.NewReaderSize(file, 1<<16), hash.Size(), r.Prefix+folder+"/")
	if slim == nil {
		return ""
	}
	copied, err := os.CreateTemp("", "zl-index-")
	if err != nil {
		return ""
	}
	hash.Write(slim)
	_, err = copied.Write(hash.Sum(slim))
	// git distrusts the entries that are no older than their index, so the copy must have the same age.
	if copied.Close() != nil || err != nil || os.Chtimes(copied.Name(), info.ModTime(), info.ModTime()) != nil {
		os.Remove(copied.Name())
		return ""
	}
	return copied.Name()
}

// withoutFolder returns an index's header and entries, or nil. See gitformat-index(5).
func withoutFolder(index *bufio.Reader, idSize int, folder string) []byte {
	slim := make([]byte, 12)
	if _, err := io.ReadFull(index, slim); err != nil || !isPlainIndex(slim) {
		return nil
	}
	const statSize, extended, longName = 40, 0x4000, 0xFFF
	entries, dropped, prefix := binary.BigEndian.Uint32(slim[8:]), uint32(0), []byte(folder)
	for range entries {
		nameAt := statSize + idSize + 2
		head, err := index.Peek(nameAt)
		if err != nil {
			return nil
		}
		flags := binary.BigEndian.Uint16(head[nameAt-2:])
		if flags&extended != 0 {
			nameAt += 2
		}
		nameEnd := nameAt + int(flags&longName)
		entry, err := index.Peek((nameEnd + 8) &^ 7)
		if err != nil || flags&longName == longName {
			return nil
		}
		switch name := entry[nameAt:nameEnd]; {
		case bytes.HasPrefix(name, prefix):
			dropped++
		case dropped < crowd && bytes.Compare(name, prefix) > 0:
			return nil
		default:
			slim = append(slim, entry...)
		}
		_, _ = index.Discard(len(entry)) // it has been peeked at
	}
	if dropped < crowd || !onlyOptionalExtensions(index, idSize) {
		return nil
	}
	binary.BigEndian.PutUint32(slim[8:], entries-dropped)
	return slim
}

// isPlainIndex reports whether an index starts as the versions do that do not compress names.
func isPlainIndex(header []byte) bool {
	return bytes.HasPrefix(header, []byte("DIRC\x00\x00\x00\x02")) || bytes.HasPrefix(header, []byte("DIRC\x00\x00\x00\x03"))
}

func onlyOptionalExtensions(index *bufio.Reader, idSize int) bool {
	for {
		head, _ := index.Peek(idSize + 1)
		if len(head) <= idSize { // the checksum
			return len(head) == idSize
		}
		if head[0] < 'A' || head[0] > 'Z' {
			return false
		}
		if _, err := index.Discard(8 + int(binary.BigEndian.Uint32(head[4:]))); err != nil {
			return false
		}
	}
}
