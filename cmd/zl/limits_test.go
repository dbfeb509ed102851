//go:build linux

package main

import (
	"archive/zip"
	"compress/flate"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Linux starts a child's peak memory at its parent's, which here would be that of all the tests so far.
// So a fresh copy of the test program runs the command, and prints the peak last.
func init() { //nolint:gochecknoinits // the copy must not reach TestMain, which builds zl
	if len(os.Args) != 3 || os.Args[1] != "measure" {
		return
	}
	cmd := exec.CommandContext(context.Background(), "sh", "-c", os.Args[2])
	out, _ := cmd.CombinedOutput()
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Printf("%s\n%d", out, usage.Maxrss>>10)
	os.Exit(0)
}

// capped runs a command with at most 1 GiB of writable memory, and returns its output and its peak in MiB.
func (r repository) capped(script string) (output string, peak int) {
	r.Helper()
	self, err := os.Executable()
	if err != nil {
		r.Fatal(err)
	}
	cmd, began := exec.CommandContext(r.Context(), self, "measure", "ulimit -d 1048576; "+script), time.Now()
	cmd.Dir, cmd.Env = r.dir, r.env
	out, _ := cmd.CombinedOutput()
	output = string(out)
	if peak, err = strconv.Atoi(output[strings.LastIndex(output, "\n")+1:]); err != nil {
		r.Fatalf("no peak was measured:\n%s", output)
	}
	r.Logf("%v, %d MiB", time.Since(began).Round(time.Millisecond), peak)
	return output, peak
}

// zipBomb writes an Office file whose main part unpacks to 512 MiB, and declares the given size.
func (r repository) zipBomb(name, part string, declared uint64) {
	var packed strings.Builder
	deflate, _ := flate.NewWriter(&packed, flate.BestCompression)
	_, _ = deflate.Write([]byte(strings.Repeat(" ", 1<<20)))
	_ = deflate.Flush() // so that the block can be repeated
	file, err := os.Create(filepath.Join(r.dir, name))
	if err != nil {
		r.Fatal(err)
	}
	defer file.Close()
	archive, body := zip.NewWriter(file), strings.Repeat(packed.String(), 512)+"\x03\x00"
	entry, _ := archive.CreateRaw(&zip.FileHeader{Name: part, Method: zip.Deflate, CompressedSize64: uint64(len(body)), UncompressedSize64: declared})
	if _, err := entry.Write([]byte(body)); err != nil || archive.Close() != nil {
		r.Fatal(err)
	}
}

func skipUnderTheRaceDetector(t *testing.T) {
	t.Helper()
	if strings.Contains(os.Getenv("ZL_BUILD_FLAGS"), "-race") {
		t.Skip("the race detector takes more memory than the limits allow")
	}
}

func TestEachLimitIsRefusedWithinAGibibyte(t *testing.T) {
	skipUnderTheRaceDetector(t)
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		aliases += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	const (
		authorize = "zl workflow authorize --contract-file c.yml --source user-message --request go"
		brackets  = `head -c 500000 /dev/zero | tr '\0' '['`
	)
	r := newRepository(t, "shell")
	r.sh("git tag start; cat > ../aliases <<'END'\n" + aliases + "END")
	r.zipBomb("../bomb.docx", "word/document.xml", 512<<20)
	r.zipBomb("../bomb.xlsx", "xl/workbook.xml", 512<<20)
	r.zipBomb("../lying.docx", "word/document.xml", 1000)
	for name, test := range map[string]struct{ prepare, command, want string }{
		"large manifest":     {"truncate -s 4G project.manifest.yml", "zl check", "project.manifest.yml is larger than the limit of 1 MiB"},
		"large config":       {"truncate -s 4G .planning/config.json", "zl check", "config.json is larger than the limit of 1 MiB"},
		"large config, init": {"truncate -s 4G .planning/config.json", "zl init", "config.json is larger than the limit of 1 MiB"},
		"large rule":         {"truncate -s 4G .planning/rules/a.md", "zl check", "a.md is larger than the limit of 1 MiB"},
		"large contract":     {"truncate -s 4G c.yml", authorize, "c.yml is larger than the limit of 1 MiB"},
		"deep manifest":      {brackets + " > project.manifest.yml", "zl check", "limit of 64 levels"},
		"nested manifest":    {"(yes '{a:' | head -70; yes '}' | head -70) > project.manifest.yml", "zl check", "limit of 64 levels"},
		"deep config":        {brackets + " > .planning/config.json", "zl check", "limit of 64 levels"},
		"aliased manifest":   {"cp ../aliases project.manifest.yml", "zl check", "aliases or nesting expand past the limit"},
		"aliased rule":       {"(echo ---; cat ../aliases; echo ---) > .planning/rules/a.md", "zl check", "aliases or nesting expand past the limit"},
		"aliased contract":   {"cp ../aliases c.yml", authorize, "aliases or nesting expand past the limit"},
		"endless payload":    {"true", "zl hook claude-code pre-tool < /dev/zero", "limit of 32 MiB"},
		"large document":     {"truncate -s 4G docs/a.md", "zl docs sync", "limit of 100 MiB"},
		"zip bomb, Word":     {"cp ../bomb.docx docs", "zl docs sync", "limit of 500 MiB"},
		"zip bomb, Excel":    {"cp ../bomb.xlsx docs", "zl docs sync", "limit of 500 MiB"},
		"zip bomb that lies": {"cp ../lying.docx docs", "zl docs sync", "it is damaged"},
		"large report": {`echo 'checks: {test: {run: truncate -s 4G r.xml, report: {format: junit, path: r.xml}}}' > project.manifest.yml; echo r.xml > .gitignore; git add -A; git commit -qm r`,
			"zl check", "limit of 256 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			r := repository{t, r.dir, r.env}
			r.sh("git reset -q --hard start; git clean -fdxq; mkdir -p docs .planning/rules; " + test.prepare)
			output, _ := r.capped(test.command)
			r.expect(output, test.want)
		})
	}
}

func TestTwoGibibytesOfOutputAreStreamed(t *testing.T) {
	skipUnderTheRaceDetector(t)
	for name, printer := range map[string]string{"lines": "yes 'a line of output that is as long as many are, give or take a word'", "one line": "cat /dev/zero"} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.sh(`echo "` + printer + ` | head -c 2G; exit 1" > run-tests.sh && git commit -qam loud`)
			output, peak := r.capped("zl check")
			if r.expect(output, "FAIL verification"); peak >= 100 {
				t.Errorf("it took %d MiB", peak)
			}
		})
	}
}

func TestThePeakIsTheCommandsAlone(t *testing.T) {
	skipUnderTheRaceDetector(t)
	r, ballast := newRepository(t, "shell"), strings.Repeat("x", 120<<20)
	_, small := r.capped("true")
	_, large := r.capped(`held=$(head -c 120M /dev/zero | tr '\0' x)`)
	if small >= 100 || large < 120 {
		t.Errorf("beside %d MiB in this process, nothing took %d MiB and 120 MiB took %d", len(ballast)>>20, small, large)
	}
}
