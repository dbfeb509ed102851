package report

import (
	"bufio"
	"errors"
	"io"
)

// eachLine visits lines until visit returns false. Overlong lines are cut short.
func eachLine(source io.Reader, visit func(line []byte) bool) error {
	reader := bufio.NewReaderSize(source, 256<<10)
	continued := false
	for {
		line, more, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if !continued && !visit(line) {
			return nil
		}
		continued = more
	}
}

// extend adds to a message until it is longer than will be kept.
func extend(message, more string) string {
	if len(message) > 2*maxMessage {
		return message
	}
	return message + more
}
