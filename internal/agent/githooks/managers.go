package githooks

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/managed"
)

// A hook manager writes git's hooks anew whenever it is installed, so zl goes where that manager looks instead.

// hookFile returns the script that is zl's to join, and whether a manager runs it with sh whatever its first line says.
func hookFile(dir, hook string) (file string, isSourced bool) {
	if filepath.Base(dir) == "_" && filepath.Base(filepath.Dir(dir)) == ".husky" {
		return filepath.Join(filepath.Dir(dir), hook), true
	}
	file = filepath.Join(dir, hook)
	// pre-commit moves a hook that it finds to this name, and runs it first.
	if bytes.Contains(readScript(file), []byte("pre-commit.com")) {
		return file + ".legacy", false
	}
	return file, false
}

// joinSourced puts the block at the top of one of husky's scripts, which needs no first line and no mode.
func joinSourced(file, block string) error {
	old := readScript(file)
	shebang := shellShebang().Find(old)
	return atomic.WriteFile(file, strings.NewReader(string(shebang)+block+string(old[len(shebang):])))
}

// lefthookSettings returns the file for one person's additions to lefthook's settings, or "" if the project has no lefthook.
func lefthookSettings(top string) string {
	for _, stem := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		isThere := func(name string) bool {
			_, err := os.Stat(filepath.Join(top, name))
			return err == nil
		}
		if !slices.ContainsFunc([]string{stem + ".yml", stem + ".yaml", stem + ".toml", stem + ".json"}, isThere) {
			continue
		}
		if isThere(stem + "-local.yaml") {
			return filepath.Join(top, stem+"-local.yaml")
		}
		return filepath.Join(top, stem+"-local.yml")
	}
	return ""
}

func joinLefthook(file, prefix string) (changed bool, err error) {
	old, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	var jobs []string
	for _, hook := range Names() {
		jobs = append(jobs, hook+":\n  commands:\n    zl:\n      run: "+strconv.Quote(callLine(hook, prefix)))
	}
	joined := managed.Hash.Put(old, strings.Join(jobs, "\n"))
	var settings map[string]yaml.Node
	if err := yaml.Unmarshal(joined, &settings); err != nil {
		return false, fault.Failed("cannot_edit", "%s has hooks of its own, or cannot be read", file).
			Then("add a command to pre-commit and to pre-push there that runs: zl git-hooks run HOOK")
	}
	if bytes.Equal(old, joined) {
		return false, nil
	}
	return true, atomic.WriteFile(file, bytes.NewReader(joined))
}

func leaveLefthook(file string) (changed bool, err error) {
	old := readScript(file)
	if !managed.Hash.In(old) {
		return false, nil
	}
	rest := managed.Hash.Remove(old)
	if len(rest) == 0 {
		return true, os.Remove(file)
	}
	return true, atomic.WriteFile(file, bytes.NewReader(rest))
}
