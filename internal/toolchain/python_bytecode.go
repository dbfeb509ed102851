package toolchain

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/text"
)

// stampExtension ends the file that holds the digest of the source from which a module's bytecode was made.
const stampExtension = ".sha256"

// useOwnBytecode keeps Python from running stale bytecode, which it judges by size and mtime alone.
// Bytecode goes to a cache outside the project, where it lasts as long as its source has the same content.
func useOwnBytecode(plan *Plan) {
	cache := filepath.Join(plan.CacheDir, "pycache")
	root := filepath.VolumeName(plan.Project.Dir) + string(filepath.Separator)
	discardStaleBytecode(cache, root)
	// Without leave to write there, every run would compile everything anew.
	plan.Env = withoutVariables(plan.Env, "PYTHONDONTWRITEBYTECODE").With("PYTHONPYCACHEPREFIX", cache)
}

var pythonLibraryFolder = text.Pattern(`(^|/)((site|dist)-packages|lib(64)?/(python|pypy)\d[\d.]*t?)$`)

// discardStaleBytecode visits a folder of the cache beside the folder of its sources. Installed libraries are left to Python.
func discardStaleBytecode(cache, sources string) {
	entries, _ := os.ReadDir(cache) // the first run has none
	compiled := map[string][]string{}
	for _, entry := range entries {
		cached := filepath.Join(cache, entry.Name())
		if !entry.IsDir() {
			module, _, _ := strings.Cut(entry.Name(), ".")
			compiled[module] = append(compiled[module], cached)
			continue
		}
		source := filepath.Join(sources, entry.Name())
		_, err := os.Stat(source)
		if err != nil {
			_ = os.RemoveAll(cached)
		} else if !pythonLibraryFolder().MatchString(filepath.ToSlash(source)) {
			discardStaleBytecode(cached, source)
		}
	}
	for module, files := range compiled {
		discardIfChanged(filepath.Join(sources, module+".py"), filepath.Join(cache, module+stampExtension), files)
	}
}

func discardIfChanged(source, stamp string, files []string) {
	content, err := os.ReadFile(source)
	digest := sha256.Sum256(content)
	stamped, _ := os.ReadFile(stamp) // bytecode without a stamp is of unknown content
	if err == nil && bytes.Equal(stamped, digest[:]) {
		return
	}
	for _, name := range files {
		_ = os.Remove(name)
	}
	if err == nil {
		_ = os.WriteFile(stamp, digest[:], 0o600) // without it, the next run discards the bytecode again
	}
}
