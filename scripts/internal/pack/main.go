// Command pack puts a folder into a .zip or a .tar.gz, and prints the archive's line for sha256sum -c.
// It spares scripts/release.sh the programs that differ between platforms.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	folder, name := os.DirFS(os.Args[1]), os.Args[2]
	var archive bytes.Buffer
	var err error
	if filepath.Ext(name) == ".zip" {
		w := zip.NewWriter(&archive)
		err = errors.Join(w.AddFS(folder), w.Close())
	} else {
		compressed := gzip.NewWriter(&archive)
		w := tar.NewWriter(compressed)
		err = errors.Join(w.AddFS(folder), w.Close(), compressed.Close())
	}
	if err != nil || os.WriteFile(name, archive.Bytes(), 0o644) != nil {
		log.Fatalf("%s could not be written: %v", name, err)
	}
	fmt.Printf("%x  %s\n", sha256.Sum256(archive.Bytes()), filepath.Base(name))
}
