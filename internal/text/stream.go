package text

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/transform"
)

const (
	// sniffLength is how much of a file decides whether it is binary. Git looks as far.
	sniffLength = 8000
	// longestPiece is the most of one line that is held in memory.
	longestPiece = 1 << 20
	// pieceOverlap is how much of a piece the next one repeats, so that a pattern is found where a line was cut.
	pieceOverlap = 4 << 10
)

// Binary reports whether data starts like something other than text: with a NUL character early on.
// UTF-16 with a byte order mark is text, although many of its bytes are zero.
func Binary(data []byte) bool {
	head := data[:min(len(data), sniffLength)]
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return strings.ContainsRune(Decode(head), 0)
	}
	return bytes.IndexByte(head, 0) >= 0
}

// Sniff is Binary for a stream. The reader that it returns yields the whole stream.
func Sniff(r io.Reader) (whole io.Reader, binary bool, err error) {
	buffered := bufio.NewReaderSize(r, sniffLength)
	head, err := buffered.Peek(sniffLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	return buffered, Binary(head), nil
}

// AddedLines visits the lines of after that before lacks, or has fewer times. It holds neither text in memory, only a
// short digest of each distinct old line. A line of more than 1 MiB comes in overlapping pieces with the same number.
func AddedLines(ctx context.Context, before, after io.Reader, visit func(number int, line string)) error {
	unmatched := map[lineDigest]int{}
	err := scanLines(ctx, before, func(_ int, line []byte) {
		unmatched[digestLine(line)]++
	})
	if err != nil {
		return err
	}
	return scanLines(ctx, after, func(number int, line []byte) {
		digest := digestLine(line)
		if unmatched[digest] > 0 {
			unmatched[digest]--
			return
		}
		visit(number, string(line))
	})
}

type lineDigest [8]byte

func digestLine(line []byte) lineDigest {
	sum := sha256.Sum256(line)
	return lineDigest(sum[:])
}

// scanLines decodes a stream and visits its lines, without their endings. A binary stream has none.
func scanLines(ctx context.Context, r io.Reader, visit func(number int, line []byte)) error {
	whole, binary, err := Sniff(r)
	if err != nil || binary {
		return err
	}
	scanner := bufio.NewScanner(transform.NewReader(whole, Decoder()))
	scanner.Buffer(nil, 2*longestPiece)
	scanner.Split(splitPieces)
	number := 1
	for scanner.Scan() {
		if err := ctx.Err(); err != nil {
			return err
		}
		line, ended := bytes.CutSuffix(scanner.Bytes(), []byte("\n"))
		if !ended {
			visit(number, line)
			continue
		}
		visit(number, bytes.TrimSuffix(line, []byte("\r")))
		number++
	}
	return scanner.Err()
}

// splitPieces is a bufio.SplitFunc that yields a line with its ending, or the next piece of a long line.
func splitPieces(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	head := data[:min(len(data), longestPiece)]
	if end := bytes.IndexByte(head, '\n'); end >= 0 {
		return end + 1, head[:end+1], nil
	}
	switch {
	case len(head) == longestPiece:
		return longestPiece - pieceOverlap, head, nil
	case atEOF && len(head) > 0:
		return len(head), head, nil
	}
	return 0, nil, nil
}
