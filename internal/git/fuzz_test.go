package git

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"testing"
)

func FuzzIndex(f *testing.F) {
	entry := func(name string) []byte {
		fixed := append(binary.BigEndian.AppendUint16(make([]byte, 60), uint16(len(name))), name...)
		return append(fixed, make([]byte, 8-len(fixed)%8)...)
	}
	f.Add(uint8(1), append(entry("z"), make([]byte, 20)...))
	f.Add(uint8(0), append([]byte("TREE\x00\x00\x00\x01x"), make([]byte, 20)...))
	f.Fuzz(func(t *testing.T, more uint8, tail []byte) {
		index := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x03"), crowd+uint32(more))
		index = append(append(index, bytes.Repeat(entry("r/a"), crowd)...), tail...)
		slim := withoutFolder(bufio.NewReader(bytes.NewReader(index)), 20, "r/")
		if slim != nil && (binary.BigEndian.Uint32(slim[8:]) > uint32(more) || len(slim) > 12+len(tail)) {
			t.Errorf("it kept too much: %q", slim)
		}
	})
}

func FuzzWithBlobs(f *testing.F) {
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + string(make([]byte, 61)) + "\x01a\x00" + string(make([]byte, 20))))
	repo := &Repo{format: "sha1"}
	f.Fuzz(func(t *testing.T, index []byte) {
		if edited := repo.withBlobs(index, []File{{Path: "a", Blob: repo.BlobOf("a")}}); len(edited) > len(index) {
			t.Errorf("the index grew from %d bytes to %d", len(index), len(edited))
		}
	})
}
