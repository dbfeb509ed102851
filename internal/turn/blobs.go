package turn

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
)

// largestKept bounds the time that a message waits for copies. A larger file that then changes cannot be replayed.
const largestKept = 8 << 20

// keep copies the uncommitted files that no earlier turn has copied.
func keep(p *project.Project, files []git.File) error {
	if _, err := p.Store.Folder(blobsDir); err != nil {
		return err
	}
	needless := func(f git.File) bool {
		info, err := os.Lstat(p.Path(f.Path))
		return err != nil || info.Size() > largestKept || p.Store.Exists(blobsDir+"/"+idOf(f.Blob))
	}
	repo := *p.Repo
	repo.Kept = p.Path(blobsDir)
	return repo.Keep(slices.DeleteFunc(slices.Clone(files), needless))
}

// idOf drops the mode that the blob of anything but a plain file starts with.
func idOf(blob git.Blob) string { return string(blob[strings.LastIndex(string(blob), ":")+1:]) }

// tidy removes what belongs to no conversation that is still going on.
func tidy(p *project.Project) error {
	needed := map[string]bool{}
	for _, t := range all(p) {
		needed[fileOf(t.Session, ".json")] = true
		for _, file := range t.Base.Overlay {
			needed[blobsDir+"/"+idOf(file.Blob)] = true
		}
	}
	sessionFile := Dir + "/" + strings.Repeat("?", 16)
	for _, name := range p.Glob([]string{sessionFile + ".json", sessionFile + actsExtension, blobsDir + "/*"}) {
		isRecent := path.Ext(name) == actsExtension && len(actsSince(p, name, p.Now().Add(-lifetime))) > 0
		if needed[name] || isRecent {
			continue
		}
		if err := os.RemoveAll(p.Path(name)); err != nil {
			return err
		}
	}
	return nil
}
