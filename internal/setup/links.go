package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/zl/zl/planning"
)

// LinkOptions says where links to this program go, and under which names.
type LinkOptions struct {
	Dir   string
	Names []string
	// Force replaces what is there under those names.
	Force bool
}

// LinkProgram links each name to the running program. After a failure it still returns the links that it made.
func LinkProgram(opts LinkOptions) ([]planning.Written, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	if err := os.MkdirAll(opts.Dir, 0o755); err != nil {
		return nil, err
	}
	var links []planning.Written
	for _, name := range opts.Names {
		link := filepath.Join(opts.Dir, name)
		if filepath.Ext(program) == ".exe" {
			link += ".exe"
		}
		action, err := makeLink(program, link, opts.Force)
		if err != nil {
			return links, err
		}
		links = append(links, planning.Written{Action: action, Path: link})
	}
	return links, nil
}

func makeLink(program, link string, force bool) (action string, err error) {
	programInfo, err := os.Stat(program)
	if err != nil {
		return "", err
	}
	if linkInfo, err := os.Stat(link); err == nil && os.SameFile(linkInfo, programInfo) {
		return "ok", nil
	}
	if force {
		_ = os.Remove(link) // if it stays, it is reported as existing
	}
	err = os.Symlink(program, link)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = os.Link(program, link) // Windows allows symbolic links only to some users
	}
	if errors.Is(err, fs.ErrExist) {
		return "skip existing", nil
	}
	if err != nil {
		return "", err
	}
	return "write", nil
}
