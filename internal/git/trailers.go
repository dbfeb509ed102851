package git

import (
	"context"
	"strings"
)

// Trailer is one trailer of a commit's message.
type Trailer struct {
	Commit string
	Value  string
}

// Trailers lists the trailers with a key, in any letter case, of the commits that tip has and base lacks. The newest come first.
func (h History) Trailers(ctx context.Context, key, tip, base string) ([]Trailer, error) {
	format := "--format=%H%n%(trailers:key=" + key + ",valueonly,unfold)"
	out, err := h.repo.run(ctx, "log", "-z", "--no-show-signature", "-i", "--grep=^"+key, format, "--end-of-options", base+".."+tip, "--")
	if err != nil {
		return nil, err
	}
	var trailers []Trailer
	for _, record := range records(out) {
		commit, values, _ := strings.Cut(record, "\n")
		for value := range strings.Lines(values) {
			trailers = append(trailers, Trailer{Commit: commit, Value: strings.TrimSpace(value)})
		}
	}
	return trailers, nil
}

// Message returns the message of a commit.
func (h History) Message(ctx context.Context, rev string) (string, error) {
	return h.repo.run(ctx, "log", "-1", "--no-show-signature", "--format=%B", "--end-of-options", rev, "--")
}
