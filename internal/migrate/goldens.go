package migrate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/zl/zl/internal/docs"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
)

func planGoldens(_ context.Context, p *project.Project) ([]Step, error) {
	everyDocument := sync.OnceValue(func() string {
		var all strings.Builder
		for _, name := range docs.List(p) {
			all.WriteString(p.ReadText(name))
		}
		return all.String()
	})
	citedText := func(citation string) string {
		name, _, _ := strings.Cut(citation, ":")
		if name == "" {
			return everyDocument()
		}
		return p.ReadText(name)
	}
	cases, found, err := zhulong.Goldens(p.Store, docs.GoldensFile, citedText)
	if err != nil || !found {
		return nil, err
	}

	var expectations []string
	for _, c := range cases {
		expectations = append(expectations, fmt.Sprintf("%s expects %q", c.ID, c.Expected))
	}
	return []Step{{
		Subject:   "goldens",
		Detail:    cmp.Or(strings.Join(expectations, "; "), "none"),
		originals: []string{docs.GoldensFile},
		run: func(_ context.Context, p *project.Project) error {
			return p.Store.WriteJSON(docs.GoldensFile, golden.File{Version: project.LocalVersion, Cases: cases})
		},
	}}, nil
}
