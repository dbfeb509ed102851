package git

import (
	"encoding/hex"
	"path"
	"slices"
	"strings"
	"sync"
)

// rememberedFiles is the size from which a tree's folder ids are worth remembering.
const rememberedFiles = 2000

// folderIDs remembers the ids of the folders of the last large tree, since the next differs from it in only a few files.
type folderIDs struct {
	mutex sync.Mutex
	tree  Tree
	// ids is keyed by a folder's name with its slash.
	ids map[string][]byte
}

// Fingerprint is "<object format>:<id>", with the id that git would give the tree.
func (r *Repo) Fingerprint(t Tree) string {
	last := r.lastHashed
	if last == nil || len(t) < rememberedFiles {
		return string(r.format) + ":" + hex.EncodeToString(r.format.treeID(t, 0, map[string][]byte{}))
	}
	last.mutex.Lock()
	defer last.mutex.Unlock()
	if last.ids == nil {
		last.ids = map[string][]byte{}
	} else {
		last.forget(Diff(last.tree, t))
	}
	last.tree = append(slices.Grow(last.tree[:0], len(t)), t...)
	return string(r.format) + ":" + hex.EncodeToString(r.format.treeID(t, 0, last.ids))
}

func (f *folderIDs) forget(changes []Change) {
	for _, c := range changes {
		for folder, _ := path.Split(c.Path); folder != ""; folder, _ = path.Split(strings.TrimSuffix(folder, "/")) {
			delete(f.ids, folder)
		}
	}
}
