//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// packed packs a script in place of zl, and returns the folder with the result.
func packed(t *testing.T) string {
	t.Helper()
	built, dist := t.TempDir(), filepath.Join(t.TempDir(), "dist")
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64"} {
		folder := filepath.Join(built, "zl_v1.2.3_"+platform)
		must(t, os.Mkdir(folder, 0o700))
		for _, name := range []string{"zl", "zl.exe", "LICENSE"} {
			must(t, os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\necho \"got $1\"; exit 7\n"), 0o600))
		}
	}
	must(t, os.Mkdir(dist, 0o700))
	must(t, pack("v1.2.3", built, dist))
	return dist
}

func TestTheSameFoldersGiveTheSameBytes(t *testing.T) {
	first, err := readFolder(packed(t))
	must(t, err)
	second, err := readFolder(packed(t))
	must(t, err)
	const archives, npmPackages, others = 5, 6, 2
	if len(first) != archives+npmPackages+others || !reflect.DeepEqual(first, second) {
		t.Errorf("two runs wrote %d and %d files, or other bytes", len(first), len(second))
	}
}

func TestTheFormulaHasEachArchivesChecksum(t *testing.T) {
	dist := packed(t)
	checksums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	must(t, err)
	written, err := os.ReadFile(filepath.Join(dist, "zl.rb"))
	must(t, err)
	for line := range strings.Lines(string(checksums)) {
		checksum, archive, _ := strings.Cut(strings.TrimSpace(line), "  ")
		isListed := strings.Contains(string(written), "/v1.2.3/"+archive+"\"\n      sha256 \""+checksum+`"`)
		if isListed == strings.Contains(archive, "windows") {
			t.Errorf("the formula is wrong about %s:\n%s", archive, written)
		}
	}
}

func TestTheLauncherPassesArgumentsAndTheExitCodeOn(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	const script = `platform=$(node -p 'process.platform + "-" + process.arch')
npm install --global --offline --silent --prefix here --cache cache ./npm/zl-1.2.3.tgz ./npm/zl-$platform-1.2.3.tgz
here/bin/zl 'a b'; echo "exit $?"`
	install := exec.CommandContext(t.Context(), "sh", "-c", script)
	install.Dir = packed(t)
	if output, err := install.CombinedOutput(); err != nil || string(output) != "got a b\nexit 7\n" {
		t.Errorf("%v: %s", err, output)
	}
}

func TestTheInstallScriptTakesThePackedArchive(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	releases, dest := t.TempDir(), t.TempDir()
	must(t, os.Mkdir(filepath.Join(releases, "latest"), 0o700))
	must(t, os.Rename(packed(t), filepath.Join(releases, "latest", "download")))
	install := exec.CommandContext(t.Context(), "sh", "../../install.sh")
	install.Env = append(os.Environ(), "ZL_RELEASES=file://"+releases, "ZL_DEST="+dest, "ZL_VERSION=")
	if output, err := install.CombinedOutput(); err != nil || !strings.Contains(string(output), "installed got --version") {
		t.Errorf("%v: %s", err, output)
	}
}
