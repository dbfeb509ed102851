package memory

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// userDir is where the user's own memories are kept, outside every project.
func userDir() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("finding the folder for your own memories: %w", err)
	}
	return filepath.Join(config, "zl", "memory"), nil
}

// isUsers tells the file of a user's memory, which has an absolute path, from a project's.
func isUsers(file string) bool { return filepath.IsAbs(file) }

// listUserFiles lists nothing for a process that has no home.
func listUserFiles() ([]string, error) {
	dir, err := userDir()
	if err != nil {
		return nil, nil //nolint:nilerr // no home, so no such memory
	}
	return listFolder(dir, filepath.ToSlash(dir))
}

func load(p *project.Project, file string) ([]byte, error) {
	if isUsers(file) {
		return os.ReadFile(file)
	}
	return p.Read(file)
}

func store(p *project.Project, file string, data []byte) error {
	if !isUsers(file) {
		return p.Store.Write(file, data)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	folder, err := planning.At(filepath.Dir(file))
	if err != nil {
		return err
	}
	return folder.Write(filepath.Base(file), data)
}
