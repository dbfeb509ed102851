// Command pack puts a folder into a .zip or a .tar.gz, and prints the archive's line for sha256sum -c.
// It spares scripts/release.sh the programs that differ between platforms.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pack FOLDER ARCHIVE")
	}
	if err := pack(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func pack(folder, name string) error {
	write := writeTarGz
	if filepath.Ext(name) == ".zip" {
		write = writeZip
	}
	var archive bytes.Buffer
	if err := write(&archive, os.DirFS(folder)); err != nil {
		return fmt.Errorf("packing %s: %w", folder, err)
	}
	if err := os.WriteFile(name, archive.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Printf("%x  %s\n", sha256.Sum256(archive.Bytes()), filepath.Base(name))
	return nil
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	if err := archive.AddFS(files); err != nil {
		return err
	}
	return archive.Close()
}

func writeTarGz(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	if err := archive.AddFS(files); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}
