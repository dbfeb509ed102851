package hooks

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/runtimepacks"
)

// existing returns dir, or the nearest folder above it that exists.
func existing(dir string) string {
	if info, err := os.Stat(dir); (err != nil || !info.IsDir()) && filepath.Dir(dir) != dir {
		return existing(filepath.Dir(dir))
	}
	return dir
}

// writeOf works out the whole file before and after an edit, where it can.
func writeOf(edit runtimepacks.Edit) policy.Act {
	var present string
	if info, err := os.Stat(edit.Path); err == nil && info.Mode().IsRegular() {
		data, _ := datafile.Read(edit.Path) // an unreadable file is judged by the edit alone
		present = text.Decode(data)
	}
	switch {
	case edit.Whole:
		return policy.Act{Path: edit.Path, Before: present, After: edit.New, Whole: true}
	case edit.Old != "" && strings.Contains(present, edit.Old):
		return policy.Act{Path: edit.Path, Before: present, After: strings.Replace(present, edit.Old, edit.New, 1), Whole: true}
	}
	return policy.Act{Path: edit.Path, Before: edit.Old, After: edit.New}
}
