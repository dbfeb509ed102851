package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/migrate/zhulong"
	"github.com/zl/zl/internal/project"
)

// command describes one command. The parser, the help, the completions, the
// aliases and the reference are all made from these descriptions.
type command struct {
	name    string
	summary string
	// about says more than the summary, where that is needed.
	about string
	// args names the arguments. It is empty if the command takes none.
	args    string
	example string
	// alias is a short spelling besides the path joined by hyphens.
	alias string
	// also is a second name under the same parent.
	also  string
	flags []cli.Flag
	// inherits holds the flags that its parent parses for it.
	inherits []cli.Flag
	// usesRecords marks a top-level group whose commands are refused while the records are still Zhulong's.
	usesRecords bool
	run         runFunc
	sub         []command
}

// runFunc carries a command out, once its flags are parsed.
type runFunc func(ctx context.Context, in *invocation) error

// with passes a command its options.
func with[O any](opts *O, run func(context.Context, *invocation, O) error) runFunc {
	return func(ctx context.Context, in *invocation) error {
		return run(ctx, in, *opts)
	}
}

// inProjectWith passes a command the opened project and its options.
func inProjectWith[O any](opts *O, run func(context.Context, *invocation, *project.Project, O) error) runFunc {
	return inProject(func(ctx context.Context, in *invocation, p *project.Project) error {
		return run(ctx, in, p, *opts)
	})
}

// inProject passes a command the opened project. In one that Zhulong left, it points to zl migrate.
func inProject(run func(context.Context, *invocation, *project.Project) error) runFunc {
	return func(ctx context.Context, in *invocation) error {
		p, err := in.openProject(ctx)
		if err != nil {
			return err
		}
		defer p.Close()
		if !p.AwaitsMigration() {
			return run(ctx, in, p)
		}
		if in.usesRecords && p.HasZhulongRecords() {
			return zhulong.Refusal()
		}
		err = run(ctx, in, p)
		if !fault.Is(err, "not_migrated") {
			in.note("Zhulong set this project up; zl migrate moves it over")
		}
		return err
	}
}

// allFlags lists every flag that the command takes.
func (c command) allFlags() []cli.Flag {
	return slices.Concat(c.flags, c.inherits, globalFlags(new(globalOptions)))
}

func (c command) subNames() []string {
	names := make([]string, len(c.sub))
	for i, sub := range c.sub {
		names[i] = sub.name
	}
	return names
}

// walk visits every command below c, parents first.
func (c command) walk(path []string, visit func(c command, path []string)) {
	for _, sub := range c.sub {
		subPath := append(slices.Clip(path), sub.name)
		visit(sub, subPath)
		sub.walk(subPath, visit)
	}
}

// routes maps each one-word spelling to its command's path.
func (c command) routes() map[string][]string {
	routes := map[string][]string{}
	c.walk(nil, func(sub command, path []string) {
		runsByItself := len(path) == 1 && sub.run != nil
		if runsByItself || len(path) == 2 {
			routes[strings.Join(path, "-")] = path
		}
		if sub.alias != "" {
			routes[sub.alias] = path
		}
	})
	return routes
}

// find returns the deepest command that args name.
func (c command) find(args []string) (found command, path []string) {
	found = c
	for _, word := range plainWords(args) {
		i := slices.IndexFunc(found.sub, func(sub command) bool { return sub.isNamed(word) })
		if i >= 0 {
			found = found.sub[i]
			path = append(path, found.name)
			continue
		}
		mayBeFlagValue := len(path) > 0 && len(found.flags) > 0
		if !mayBeFlagValue {
			break
		}
	}
	return found, path
}

func (c command) isNamed(word string) bool {
	return word != "" && (word == c.name || word == c.also)
}
