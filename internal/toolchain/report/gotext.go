package report

import (
	"bytes"
	"io"
	"strings"
)

// goText turns go test -json back into the text that people know.
type goText struct {
	shown   io.Writer
	pending []byte
}

func (g *goText) Write(data []byte) (int, error) {
	g.pending = append(g.pending, data...)
	var plain []byte
	for line := g.nextLine(); len(line) > 0; line = g.nextLine() {
		event, ok := parseGoEvent(line)
		if !ok {
			plain = append(plain, line...)
		} else if !strings.HasPrefix(event.Output, "=== ") {
			plain = append(plain, event.Output...)
		}
	}
	_, err := g.shown.Write(plain)
	return len(data), err
}

// nextLine takes a whole line from the pending output, or all of it if it has grown too long to wait for.
func (g *goText) nextLine() []byte {
	const maxPending = 1 << 20
	end := bytes.IndexByte(g.pending, '\n') + 1
	if end == 0 && len(g.pending) > maxPending {
		end = len(g.pending)
	}
	line := g.pending[:end]
	g.pending = g.pending[end:]
	return line
}
