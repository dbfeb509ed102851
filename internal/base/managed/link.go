package managed

import (
	"os"
	"path/filepath"
	"strings"
)

// FollowTextLink returns the file that name stands for. Where links are off, git checks one out as a small file
// that holds its target, and adding to that would break the link for everyone else.
func FollowTextLink(name string) string {
	const longestPath = 1024
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > longestPath {
		return name
	}
	content, err := os.ReadFile(name)
	if err != nil || strings.ContainsAny(string(content), "\r\n") {
		return name
	}
	target := filepath.Join(filepath.Dir(name), filepath.FromSlash(string(content)))
	if linked, err := os.Stat(target); err != nil || !linked.Mode().IsRegular() {
		return name
	}
	return target
}
