// Command pack turns the folders that scripts/release.sh has built into what is published: archives with their
// checksums, npm packages and a Homebrew formula. The same folders give the same bytes.
//
// Usage: pack VERSION BUILT DIST, where BUILT holds a folder zl_VERSION_OS_ARCH for each platform.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const homePage = "https://github.com/zl/zl"

// build is zl for one platform.
type build struct {
	os, arch string
	folder   string
	// archive and checksum are set once it is packed.
	archive, checksum string
}

func (b build) program() string {
	if b.os == "windows" {
		return "zl.exe"
	}
	return "zl"
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: pack VERSION BUILT DIST")
	}
	if err := pack(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func pack(version, built, dist string) error {
	folders, err := filepath.Glob(filepath.Join(built, "zl_"+version+"_*"))
	if err != nil {
		return err
	}
	var builds []build
	var checksums strings.Builder
	for _, folder := range folders {
		b := build{folder: folder}
		b.os, b.arch, _ = strings.Cut(strings.TrimPrefix(filepath.Base(folder), "zl_"+version+"_"), "_")
		if err := b.writeArchive(dist); err != nil {
			return fmt.Errorf("packing %s: %w", folder, err)
		}
		fmt.Fprintf(&checksums, "%s  %s\n", b.checksum, b.archive)
		builds = append(builds, b)
	}
	if err := os.WriteFile(filepath.Join(dist, "checksums.txt"), []byte(checksums.String()), 0o644); err != nil {
		return err
	}
	if err := writeNPMPackages(version, builds, dist); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, "zl.rb"), []byte(formula(version, builds)), 0o644)
}

func (b *build) writeArchive(dist string) error {
	files, err := readFolder(b.folder)
	if err != nil {
		return err
	}
	encode, ending := tarGz, ".tar.gz"
	if b.os == "windows" {
		encode, ending = zipped, ".zip"
	}
	data, err := encode(files)
	if err != nil {
		return err
	}
	b.archive = filepath.Base(b.folder) + ending
	b.checksum = fmt.Sprintf("%x", sha256.Sum256(data))
	return os.WriteFile(filepath.Join(dist, b.archive), data, 0o644)
}
