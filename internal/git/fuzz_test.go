package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"slices"
	"testing"
)

func indexEntry(name string) []byte {
	entry := make([]byte, statSize+sha1.Size)
	entry = binary.BigEndian.AppendUint16(entry, uint16(len(name)))
	entry = append(entry, name...)
	return append(entry, make([]byte, 8-len(entry)%8)...)
}

func FuzzIndex(f *testing.F) {
	checksum := make([]byte, sha1.Size)
	f.Add(uint8(1), slices.Concat(indexEntry("z"), checksum))
	f.Add(uint8(0), slices.Concat([]byte("TREE\x00\x00\x00\x01x"), checksum))
	f.Fuzz(func(t *testing.T, more uint8, tail []byte) {
		header := binary.BigEndian.AppendUint32([]byte(indexVersion3), crowdedEntries+uint32(more))
		index := slices.Concat(header, bytes.Repeat(indexEntry("r/a"), crowdedEntries), tail)
		slim := withoutFolder(bufio.NewReader(bytes.NewReader(index)), sha1.Size, "r/")
		if slim == nil {
			return
		}
		entries := binary.BigEndian.Uint32(slim[entryCountOffset:])
		if entries > uint32(more) || len(slim) > indexHeaderSize+len(tail) {
			t.Errorf("it kept too much: %q", slim)
		}
	})
}
