//go:build linux

package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// Linux starts a child's peak memory at its parent's, which here would be that of all the tests so far.
// So a fresh copy of the test program runs the command, in this test, and prints the peak last.
func TestMeasuringCopy(t *testing.T) {
	script := os.Getenv(measureVariable)
	if script == "" {
		t.Skip("runs only in the copy that the tests of limits start")
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if !ok {
		t.Fatal("the system gave no figures")
	}
	fmt.Printf("%s%s%d\n", out, peakPrefix, usage.Maxrss>>10)
}

const peakPrefix = "\npeak in MiB: "

// capped runs a command with at most 1 GiB of writable memory, and returns its output and its peak in MiB.
func (r repository) capped(script string) (output string, peak int) {
	r.Helper()
	self, err := os.Executable()
	if err != nil {
		r.Fatal(err)
	}
	cmd := exec.CommandContext(r.Context(), self, "-test.run=^TestMeasuringCopy$")
	cmd.Dir = r.dir
	cmd.Env = append([]string{measureVariable + "=ulimit -d 1048576; " + script}, r.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("no peak was measured: %v\n%s", err, out)
	}
	output, rest, _ := strings.Cut(string(out), peakPrefix)
	peak = atoi(r.T, lines(rest)[0])
	r.Logf("%d MiB", peak)
	return output, peak
}

// zipBomb makes an Office file whose main part unpacks to 512 MiB, and declares the given size.
func zipBomb(t *testing.T, part string, declared uint64) string {
	t.Helper()
	const lastBlock = "\x03\x00"
	body := strings.Repeat(deflatedMebibyte(t), 512) + lastBlock

	var file strings.Builder
	archive := zip.NewWriter(&file)
	entry, err := archive.CreateRaw(&zip.FileHeader{
		Name:               part,
		Method:             zip.Deflate,
		CompressedSize64:   uint64(len(body)),
		UncompressedSize64: declared,
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(entry, body); err != nil {
		t.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// deflatedMebibyte is flushed and not closed, so that it can be repeated.
func deflatedMebibyte(t *testing.T) string {
	t.Helper()
	var packed strings.Builder
	deflate, err := flate.NewWriter(&packed, flate.BestCompression)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := deflate.Write(bytes.Repeat([]byte(" "), 1<<20)); err != nil {
		t.Fatal(err)
	}
	if err := deflate.Flush(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// aliasBomb is YAML in which each of twelve lists names the one before it nine times.
func aliasBomb() string {
	yaml := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		previous := fmt.Sprintf("*a%d, ", i-1)
		yaml += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(previous, 9))
	}
	return yaml
}

func skipUnderTheRaceDetector(t *testing.T) {
	t.Helper()
	if strings.Contains(os.Getenv("ZL_BUILD_FLAGS"), "-race") {
		t.Skip("the race detector takes more memory than the limits allow")
	}
}

// limitCase is an input past a limit, and how a command refuses it.
type limitCase struct {
	name    string
	prepare string
	command string
	want    string
}

func limitCases() []limitCase {
	const (
		authorize = "zl workflow authorize --contract-file c.yml --source user-message --request go"
		brackets  = `head -c 500000 /dev/zero | tr '\0' '['`
		tooLarge  = " is larger than the limit of 1 MiB"
		tooDeep   = "limit of 64 levels"
		expands   = "aliases or nesting expand past the limit"
	)
	return []limitCase{
		{
			name:    "large manifest",
			prepare: "truncate -s 4G project.manifest.yml",
			command: "zl check",
			want:    "project.manifest.yml" + tooLarge,
		},
		{
			name:    "large config",
			prepare: "truncate -s 4G .planning/config.json",
			command: "zl check",
			want:    "config.json" + tooLarge,
		},
		{
			name:    "large config, init",
			prepare: "truncate -s 4G .planning/config.json",
			command: "zl init",
			want:    "config.json" + tooLarge,
		},
		{
			name:    "large rule",
			prepare: "truncate -s 4G .planning/rules/a.md",
			command: "zl check",
			want:    "a.md" + tooLarge,
		},
		{
			name:    "large contract",
			prepare: "truncate -s 4G c.yml",
			command: authorize,
			want:    "c.yml" + tooLarge,
		},
		{
			name:    "deep manifest",
			prepare: brackets + " > project.manifest.yml",
			command: "zl check",
			want:    tooDeep,
		},
		{
			name:    "nested manifest",
			prepare: "(yes '{a:' | head -70; yes '}' | head -70) > project.manifest.yml",
			command: "zl check",
			want:    tooDeep,
		},
		{
			name:    "deep config",
			prepare: brackets + " > .planning/config.json",
			command: "zl check",
			want:    tooDeep,
		},
		{
			name:    "aliased manifest",
			prepare: "cp ../aliases project.manifest.yml",
			command: "zl check",
			want:    expands,
		},
		{
			name:    "aliased rule",
			prepare: "(echo ---; cat ../aliases; echo ---) > .planning/rules/a.md",
			command: "zl check",
			want:    expands,
		},
		{
			name:    "aliased contract",
			prepare: "cp ../aliases c.yml",
			command: authorize,
			want:    expands,
		},
		{
			name:    "endless payload",
			prepare: "true",
			command: "zl hook claude-code pre-tool < /dev/zero",
			want:    "limit of 32 MiB",
		},
		{
			name:    "large document",
			prepare: "truncate -s 4G docs/a.md",
			command: "zl docs sync",
			want:    "limit of 100 MiB",
		},
		{
			name:    "zip bomb, Word",
			prepare: "cp ../bomb.docx docs",
			command: "zl docs sync",
			want:    "limit of 500 MiB",
		},
		{
			name:    "zip bomb, Excel",
			prepare: "cp ../bomb.xlsx docs",
			command: "zl docs sync",
			want:    "limit of 500 MiB",
		},
		{
			name:    "zip bomb that lies",
			prepare: "cp ../lying.docx docs",
			command: "zl docs sync",
			want:    "it is damaged",
		},
		{
			name: "large report",
			prepare: `echo 'checks: {test: {run: truncate -s 4G r.xml, report: {format: junit, path: r.xml}}}' > project.manifest.yml
				echo r.xml > .gitignore
				git add -A && git commit -qm r`,
			command: "zl check",
			want:    "limit of 256 MiB",
		},
	}
}

func TestEachLimitIsRefusedWithinAGibibyte(t *testing.T) {
	skipUnderTheRaceDetector(t)
	project := newRepository(t, "shell")
	project.sh("git tag start")
	project.write("../aliases", aliasBomb())
	project.write("../bomb.docx", zipBomb(t, "word/document.xml", 512<<20))
	project.write("../bomb.xlsx", zipBomb(t, "xl/workbook.xml", 512<<20))
	project.write("../lying.docx", zipBomb(t, "word/document.xml", 1000))

	for _, test := range limitCases() {
		t.Run(test.name, func(t *testing.T) {
			r := repository{T: t, dir: project.dir, env: project.env}
			r.sh("git reset -q --hard start && git clean -fdxq && mkdir -p docs .planning/rules")
			r.sh(test.prepare)
			output, _ := r.capped(test.command)
			r.expect(output, test.want)
		})
	}
}

func TestTwoGibibytesOfOutputAreStreamed(t *testing.T) {
	slow(t)
	skipUnderTheRaceDetector(t)
	printers := map[string]string{
		"lines":    "yes 'a line of output that is as long as many are, give or take a word'",
		"one line": "cat /dev/zero",
	}
	for name, printer := range printers {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "shell")
			r.write("run-tests.sh", printer+" | head -c 2G; exit 1\n")
			r.sh("git commit -qam loud")
			output, peak := r.capped("zl check")
			r.expect(output, "FAIL verification")
			if peak >= 100 {
				t.Errorf("it took %d MiB", peak)
			}
		})
	}
}

func TestThePeakIsTheCommandsAlone(t *testing.T) {
	skipUnderTheRaceDetector(t)
	r := newRepository(t, "shell")
	ballast := strings.Repeat("x", 120<<20)
	defer runtime.KeepAlive(ballast)

	if _, peak := r.capped("true"); peak >= 100 {
		t.Errorf("beside 120 MiB in this process, doing nothing took %d MiB", peak)
	}
	if _, peak := r.capped(`held=$(head -c 120M /dev/zero | tr '\0' x)`); peak < 120 {
		t.Errorf("holding 120 MiB took only %d MiB", peak)
	}
}
