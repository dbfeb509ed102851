package githooks

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// installedFile notes that the hooks were installed in this checkout, so that their loss can be noticed.
const installedFile = planning.LocalDir + "/git-hooks.json"

type installedNote struct {
	Version int `json:"version"`
}

// Status reports whether the hooks were installed here, and names those through which git would no longer reach zl.
func Status(ctx context.Context, p *project.Project) (wasInstalled bool, missing []string, err error) {
	dir, err := p.Repo.HooksDir(ctx)
	if err != nil {
		return false, nil, err
	}
	for _, hook := range Names() {
		if !reachesZl(p.Repo.Top, dir, hook) {
			missing = append(missing, hook)
		}
	}
	return p.Store.Exists(installedFile) || len(missing) < len(Names()), missing, nil
}

func reachesZl(top, dir, hook string) bool {
	entry := filepath.Join(dir, hook)
	info, err := os.Stat(entry)
	if err != nil || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		return false
	}
	file, _ := hookFile(dir, hook)
	if bytes.Contains(readScript(entry), []byte("lefthook")) && lefthookSettings(top) != "" {
		file = lefthookSettings(top)
	}
	return bytes.Contains(readScript(file), []byte("zl git-hooks run "+hook))
}
