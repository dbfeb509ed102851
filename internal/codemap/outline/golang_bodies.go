package outline

import "bytes"

// withoutBodies empties each outermost pair of braces but for its line breaks, which leaves the parser a tenth of the work.
func withoutBodies(source []byte) []byte {
	kept := make([]byte, 0, len(source)/4)
	done := 0 // everything before this offset has been kept or dropped
	depth := 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '`':
			i = endOf(source, i+1, "`")
		case '"', '\'':
			i = endOfQuoted(source, i)
		case '/':
			i = endOfComment(source, i)
		case '{':
			if depth == 0 {
				kept = append(kept, source[done:i+1]...)
				done = i + 1
			}
			depth++
		case '}':
			if depth == 1 {
				for range bytes.Count(source[done:i], []byte("\n")) {
					kept = append(kept, '\n')
				}
				done = i
			}
			depth = max(depth-1, 0)
		}
	}
	return append(kept, source[done:]...)
}

// endOf returns the offset of the last byte of the first closer at or after from, or the source's length.
func endOf(source []byte, from int, closer string) int {
	length := bytes.Index(source[from:], []byte(closer))
	if length < 0 {
		return len(source)
	}
	return from + length + len(closer) - 1
}

// endOfQuoted returns the offset of the quote that closes the one at start. An unclosed literal ends with its line.
func endOfQuoted(source []byte, start int) int {
	quote := source[start]
	for i := start + 1; i < len(source); i++ {
		switch source[i] {
		case quote, '\n':
			return i
		case '\\':
			i++
		}
	}
	return len(source)
}

// endOfComment returns the offset of the last byte of the comment at start, or start if the slash there begins none.
func endOfComment(source []byte, start int) int {
	switch {
	case bytes.HasPrefix(source[start:], []byte("//")):
		return endOf(source, start+2, "\n")
	case bytes.HasPrefix(source[start:], []byte("/*")):
		return endOf(source, start+2, "*/")
	}
	return start
}
