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

// lastLine remembers the latest line of a command's output.
type lastLine struct {
	mutex sync.Mutex
	line  string
}

func (l *lastLine) Write(p []byte) (int, error) {
	trimmed := bytes.TrimSpace(p)
	if line := trimmed[bytes.LastIndexAny(trimmed, "\r\n")+1:]; len(line) > 0 {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.line = string(line[:min(len(line), 400)])
	}
	return len(p), nil
}

func (l *lastLine) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return secret.Mask(text.Line(plain(strings.ToValidUTF8(l.line, ""))))
}

// watch shows that a command is running. A terminal gets one line that is
// redrawn. Anything else gets a line at growing intervals, which tells an agent
// that zl is alive without filling its context.
func (in *invocation) watch(label, command string) (output io.Writer, done func()) {
	if in.quiet && !in.json {
		return io.Discard, func() {}
	}
	in.note("running %s: %s", label, command)
	if in.flags.Bool("verbose") && !in.json {
		return in.stderr, func() {}
	}
	latest, start, stop := &lastLine{}, time.Now(), make(chan struct{})
	redraw := !in.json && isTerminal(in.stderr)
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for wait := 2 * time.Second; ; wait = min(2*wait, time.Minute) {
			if redraw {
				wait = 100 * time.Millisecond
			}
			select {
			case <-stop:
				if redraw {
					fmt.Fprint(in.stderr, "\r\x1b[K")
				}
				return
			case <-time.After(wait):
			}
			status := fmt.Sprintf("%s, %s: %s", label, time.Since(start).Round(time.Second), latest)
			if width, _, _ := term.GetSize(int(in.stderr.Fd())); redraw {
				// Wrapping is turned off for the line, since wide characters may overrun it.
				fmt.Fprint(in.stderr, "\r\x1b[K\x1b[?7l"+text.Clip(status, max(width, 80)-1)+"\x1b[?7h")
			} else if !in.json {
				in.note("%s", text.Clip(status, 200))
			}
		}
	})
	return latest, func() {
		close(stop)
		ticking.Wait()
	}
}
