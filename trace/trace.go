// Package trace holds what ties work to documents: citations that notice when their text changes,
// requirements, and how each of them stands.
//
// It reads no document. The values are made by zl, recorded by package workflow and judged by package gates.
//
// Begin with [ParseReference] for a place in a document, and [Citation] for the text that was there.
package trace

import (
	"strings"

	internal "github.com/zl/zl/internal/trace"
)

// Reference names lines of a document: the file Path, from Line to EndLine.
// Without an EndLine it names one line, and without a Line the whole document.
// Its String method writes it as path, path:line or path:first-last.
type Reference = internal.Reference

// ParseReference reads path, path:line or path:first-last.
// It reports false for anything else, such as a URL or a file that is no document.
func ParseReference(s string) (Reference, bool) { return internal.ParseReference(s) }

// Citation pins a [Reference], which it embeds, by what the document says there. Sentences counts the whole
// sentences that the lines touch, and Digest identifies their words. A citation therefore survives when its
// text is moved or wrapped anew, and it can be committed without giving that text away.
type Citation = internal.Citation

// Standing is what has become of a [Citation], which it embeds. Now is where the text stands at present.
// Problem is empty while the text says what it said. Otherwise Before holds the cited text and After the text
// that took its place, as far as each is known.
type Standing = internal.Standing

// Proof says that a test which is linked to a requirement passed.
// Test is the test's id, Check the name of the check that ran it, and Run the id of that run.
type Proof = internal.Proof

// Requirement is a requirement where its author wrote it.
type Requirement struct {
	// ID is "<feature>/<id>" in the formats whose ids repeat between features.
	ID string `json:"id"`
	// Format names the convention that it is written in, such as "id" or "openspec".
	Format string `json:"format"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	// Text is the start of its text.
	Text string `json:"text"`
	// Digest identifies its whole text, apart from wrapping and markup.
	Digest string `json:"digest"`
}

// Short returns the id without its feature.
func (r Requirement) Short() string { return r.ID[strings.LastIndexByte(r.ID, '/')+1:] }

// The states of a requirement.
const (
	// Verified means that a linked test passed on the present content.
	Verified = "verified"
	// Unverified means that it has linked tests, and that no report shows one passing on the present content.
	Unverified = "unverified"
	// Uncovered means that no test names it.
	Uncovered = "uncovered"
	// Suspect means that its text has changed and its tests have not, or that a link names another revision of it.
	Suspect = "suspect"
)

// The states of a name that does not mean exactly one requirement.
const (
	// Unknown means that no requirement has the name.
	Unknown = "unknown"
	// Ambiguous means that several have it.
	Ambiguous = "ambiguous"
)
