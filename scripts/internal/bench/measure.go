package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// folder is where commands run.
type folder string

func (f folder) path(name string) string {
	return filepath.Join(string(f), name)
}

func (f folder) mkdir(name string) folder {
	check(os.Mkdir(f.path(name), 0o755))
	return folder(f.path(name))
}

// write writes a file, and makes its folder.
func (f folder) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	check(os.WriteFile(f.path(name), []byte(content), 0o644))
}

// cost is what a command and its children took.
type cost struct {
	cpu       time.Duration
	wall      time.Duration
	peakBytes int64
	output    string
}

// run runs a command that must succeed.
func (f folder) run(args ...string) cost {
	return f.runWithInput("", args...)
}

func (f folder) runWithInput(stdin string, args ...string) cost {
	cmd := exec.CommandContext(context.Background(), args[0], args[1:]...)
	cmd.Dir = string(f)
	cmd.Stdin = strings.NewReader(stdin)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	if err != nil {
		log.Fatalf("%v: %v\n%s", args, err, out)
	}
	return cost{
		cpu:       cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(),
		wall:      time.Since(start),
		peakBytes: peakMemory(cmd.ProcessState),
		output:    string(out),
	}
}

func (f folder) sh(script string) {
	f.run("sh", "-ec", script)
}

// measurement takes one sample each time that it is called.
type measurement func() time.Duration

// cpu measures the CPU time of a command.
func (f folder) cpu(args ...string) measurement {
	return func() time.Duration { return f.run(args...).cpu }
}

// comparison is a cost of zl's, as a ratio to a reference.
type comparison struct {
	what      string
	target    float64 // the highest ratio that is good enough
	rounds    int
	subject   measurement
	reference measurement
}

// compare takes turns between subject and reference, so that both meet the same load, and prints the ratio of their medians.
func compare(c comparison) {
	var subjects, references []time.Duration
	for range c.rounds {
		subjects = append(subjects, c.subject())
		references = append(references, c.reference())
	}
	subject := median(subjects)
	reference := median(references)
	ratio := float64(subject) / float64(reference)
	result := "met"
	if ratio > c.target {
		result = "MISSED"
	}
	const precision = 100 * time.Microsecond
	fmt.Printf("%-72s %5.2f  (%v / %v; target %v: %s)\n",
		c.what, ratio, subject.Round(precision), reference.Round(precision), c.target, result)
}

func median(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[len(samples)/2]
}
