package observe

import (
	"context"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/trim"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

// tree is a variant's files while tests are taken out of them.
type tree struct {
	places *Places
	swaps  []replayfolder.Swap
}

func newTree(places *Places, swaps []replayfolder.Swap) *tree {
	return &tree{places: places, swaps: slices.Clone(swaps)}
}

func (t *tree) clone() *tree { return newTree(t.places, t.swaps) }

func (t *tree) read(ctx context.Context, name string) (string, error) {
	for _, swap := range slices.Backward(t.swaps) {
		if swap.Path == name {
			content, err := variant.Content(ctx, swap)
			return text.Decode(content), err
		}
	}
	return t.places.Text(name), nil
}

func (t *tree) write(name, content string) {
	t.swaps = slices.DeleteFunc(t.swaps, func(swap replayfolder.Swap) bool { return swap.Path == name })
	t.swaps = append(t.swaps, variant.Overlay(t.places.repo, git.File{Path: name, Blob: t.places.files.Get(name)}, []byte(content)))
}

func (t *tree) declarations(ctx context.Context, name string) ([]testedit.Declared, error) {
	source, err := t.read(ctx, name)
	return testedit.Declarations(name, source), err
}

func (t *tree) takeOut(ctx context.Context, tests []testedit.Declared) error {
	lines := map[string][]int{}
	for _, test := range tests {
		lines[test.File] = append(lines[test.File], test.First)
	}
	for name, starts := range lines {
		source, err := t.read(ctx, name)
		if err != nil {
			return err
		}
		if strings.HasSuffix(name, ".go") {
			t.write(name, trim.Go(source, starts))
		} else if source != "" {
			t.write(name, testedit.Without(name, source, starts))
		}
	}
	return nil
}
