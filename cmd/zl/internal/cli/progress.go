package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/text"
)

// The terminal's codes for redrawing a line.
const (
	clearLine   = "\r\x1b[K"
	wrappingOff = "\x1b[?7l"
	wrappingOn  = "\x1b[?7h"
)

// watch shows that a command is running.
func (o *output) watch(label, command string) (commandOutput io.Writer, done func()) {
	if o.quiet && !o.json {
		return io.Discard, func() {}
	}
	// An agent that asks for a brief verdict pays for each line, so it hears only of a command that takes long.
	firstSign := 2 * time.Second
	if o.brief && !o.verbose && !isTerminal(o.stderr) {
		firstSign = time.Minute
	} else {
		o.note("running %s: %s", label, command)
	}
	if o.json {
		return io.Discard, func() {}
	}
	if o.verbose {
		return o.stderr, func() {}
	}
	running := &progress{label: label, started: time.Now()}
	stop := make(chan struct{})
	var showing sync.WaitGroup
	if isTerminal(o.stderr) {
		showing.Go(func() { o.redrawProgress(running, stop) })
	} else {
		showing.Go(func() { o.logProgress(running, firstSign, stop) })
	}
	return running, func() {
		close(stop)
		showing.Wait()
	}
}

// redrawProgress keeps one line of a terminal up to date.
func (o *output) redrawProgress(running *progress, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			fmt.Fprint(o.stderr, clearLine)
			return
		case <-time.After(100 * time.Millisecond):
		}
		width, _, _ := term.GetSize(int(o.stderr.Fd())) // an unknown width counts as 80
		// Wide characters may overrun the line, so wrapping is turned off for it.
		fmt.Fprint(o.stderr, clearLine+wrappingOff+text.Clip(running.String(), max(width, 80)-1)+wrappingOn)
	}
}

// logProgress prints a line at growing intervals, which tells an agent that zl is alive without filling its context.
func (o *output) logProgress(running *progress, first time.Duration, stop <-chan struct{}) {
	for wait := first; ; wait = min(2*wait, time.Minute) {
		select {
		case <-stop:
			return
		case <-time.After(wait):
			if running.latestLine() != "" {
				o.note("%s", text.Clip(running.String(), 200))
			}
		}
	}
}

// progress is a running command, with the latest line of its output.
type progress struct {
	label   string
	started time.Time

	mutex    sync.Mutex
	lastLine string
}

func (p *progress) Write(data []byte) (int, error) {
	trimmed := bytes.TrimSpace(data)
	line := trimmed[bytes.LastIndexAny(trimmed, "\r\n")+1:]
	if len(line) > 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.lastLine = string(firstN(line, 400))
	}
	return len(data), nil
}

func (p *progress) latestLine() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return secret.Mask(text.Line(withoutControls(strings.ToValidUTF8(p.lastLine, ""))))
}

func (p *progress) String() string {
	status := p.label + ", " + time.Since(p.started).Round(time.Second).String()
	if line := p.latestLine(); line != "" {
		return status + ": " + line
	}
	return status
}
