package git

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"strconv"
	"strings"
)

// Holds reports whether data is, byte for byte, the content of blob.
func (r *Repo) Holds(blob Blob, data []byte) bool {
	_, id := blob.split()
	return id == hex.EncodeToString(r.format.objectID("blob", data))
}

// BlobOf returns the id that content would have. Empty content is no file.
func (r *Repo) BlobOf(content string) Blob {
	if content == "" {
		return ""
	}
	return Blob(hex.EncodeToString(r.format.objectID("blob", []byte(content))))
}

// BlobLike returns the id of a file with this content, which is executable if model is.
func (r *Repo) BlobLike(model Blob, content []byte) Blob {
	mode := modePlain
	if model.Executable() {
		mode = modeExecutable
	}
	return newBlob(mode, hex.EncodeToString(r.format.objectID("blob", content)))
}

// objectFormat is the hash by which a repository names its objects: sha1 or sha256.
type objectFormat string

// treeID hashes files that all lie in the folder named by their first depth bytes. It uses and extends known.
func (f objectFormat) treeID(t Tree, depth int, known map[string][]byte) []byte {
	body := make([]byte, 0, 64*min(len(t), 64))
	for len(t) > 0 {
		name, _, nested := strings.Cut(t[0].Path[depth:], "/")
		if !nested {
			mode, id := t[0].Blob.split()
			body = appendEntryName(body, mode, name)
			body, _ = hex.AppendDecode(body, []byte(id)) // ids come from git
			t = t[1:]
			continue
		}
		folder := t[0].Path[:depth+len(name)+1]
		inside := 1
		for inside < len(t) && strings.HasPrefix(t[inside].Path, folder) {
			inside++
		}
		if known[folder] == nil {
			known[folder] = f.treeID(t[:inside], len(folder), known)
		}
		body = appendEntryName(body, modeFolder, name)
		body = append(body, known[folder]...)
		t = t[inside:]
	}
	return f.objectID("tree", body)
}

func appendEntryName(body []byte, mode, name string) []byte {
	body = append(body, mode...)
	body = append(body, ' ')
	body = append(body, name...)
	return append(body, 0)
}

func (f objectFormat) objectID(kind string, body []byte) []byte {
	hash := f.newObjectHash(kind, int64(len(body)))
	hash.Write(body)
	return hash.Sum(nil)
}

// fileID returns the id of the blob that holds exactly a file's bytes.
func (f objectFormat) fileID(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	hash := f.newObjectHash("blob", info.Size())
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// newObjectHash returns a hash that has taken in an object's header.
func (f objectFormat) newObjectHash(kind string, size int64) hash.Hash {
	hash := f.newHash()
	hash.Write([]byte(kind + " " + strconv.FormatInt(size, 10) + "\x00"))
	return hash
}

func (f objectFormat) newHash() hash.Hash {
	if f == "sha256" {
		return sha256.New()
	}
	return sha1.New()
}

// BlobOfFile returns the id of a file's bytes as they are, with no filter applied. It is empty for a folder or no file.
func (r *Repo) BlobOfFile(name string) Blob {
	if target, err := os.Readlink(r.abs(name)); err == nil {
		return newBlob(modeLink, hex.EncodeToString(r.format.objectID("blob", []byte(target))))
	}
	info, err := os.Lstat(r.abs(name))
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	id, _ := r.format.fileID(r.abs(name)) // whoever reads the file next is told why that fails
	if info.Mode()&0o100 != 0 {
		return newBlob(modeExecutable, id)
	}
	return newBlob(modePlain, cmp.Or(id, "unreadable"))
}
