package git

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strconv"
)

// withBlobs gives other content to files that an index already has, which for a large index costs far less than git takes.
// It edits index in place, and returns nil for what only git can do: to add or remove a file, or to read another layout.
func (r *Repo) withBlobs(index []byte, files []File) []byte {
	const headerSize, statSize, modeAt = 12, 40, 24
	const extended, stage, longName = 0x4000, 0x3000, 0xFFF
	hash := r.format.newHash()
	if len(index) < headerSize || !isPlainIndex(index) {
		return nil
	}
	wanted := make(map[string]Blob, len(files))
	for _, file := range files {
		wanted[file.Path] = file.Blob
	}
	nameAt := statSize + hash.Size() + 2
	rest := index[headerSize:]
	for range binary.BigEndian.Uint32(index[8:]) {
		if len(rest) < nameAt {
			return nil
		}
		flags := binary.BigEndian.Uint16(rest[nameAt-2:])
		nameEnd := nameAt + int(flags&longName)
		size := (nameEnd + 8) &^ 7
		if flags&(extended|stage) != 0 || flags&longName == longName || len(rest) < size {
			return nil
		}
		if blob := wanted[string(rest[nameAt:nameEnd])]; blob != "" {
			delete(wanted, string(rest[nameAt:nameEnd]))
			mode, id := blob.split()
			bits, _ := strconv.ParseUint(mode, 8, 32) // the mode is one of this package's constants
			raw, err := hex.DecodeString(id)
			if err != nil || len(raw) != hash.Size() {
				return nil
			}
			clear(rest[:statSize])
			binary.BigEndian.PutUint32(rest[modeAt:], uint32(bits))
			copy(rest[statSize:], raw)
		}
		rest = rest[size:]
	}
	if len(wanted) > 0 || !onlyOptionalExtensions(bufio.NewReader(bytes.NewReader(rest)), hash.Size()) {
		return nil
	}
	entries := index[:len(index)-len(rest)] // the extensions are caches of the old entries
	hash.Write(entries)
	return hash.Sum(entries)
}
