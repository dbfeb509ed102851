package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
)

func completionCommand() command {
	return command{name: "completion", summary: "Print a shell's completion script", args: "bash|zsh|fish", example: "source <(zl completion bash)",
		run: func(in *invocation) error {
			name, err := require("shell", in.words(), "bash", "zsh", "fish")
			if err == nil {
				in.print(completion(name))
			}
			return err
		}}
}

// completions maps what has been typed so far to what may follow.
func completions() map[string]string {
	root := tree()
	words := func(c command) string {
		all := c.names()
		for _, flag := range c.allFlags() {
			all = append(all, "--"+flag.Names()[0])
		}
		return strings.Join(append(all, "--help"), " ")
	}
	table := map[string]string{"zl": words(root)}
	root.walk(nil, func(c command, path []string) {
		if table["zl "+strings.Join(path, " ")] = words(c); c.alias != "" {
			table["zl "+c.alias], table["zl"] = words(c), c.alias+" "+table["zl"]
		}
	})
	return table
}

func completion(shell string) string {
	var cases strings.Builder
	table := completions()
	for _, typed := range slices.Sorted(maps.Keys(table)) {
		if shell == "fish" {
			fmt.Fprintf(&cases, "    case '%s'; string split -- ' ' '%s'\n", typed, table[typed])
		} else {
			fmt.Fprintf(&cases, "    '%s') echo '%s' ;;\n", typed, table[typed])
		}
	}
	posix := "_zl_words() {\n  case \"$1\" in\n" + cases.String() + `    *) return 1 ;;
  esac
}
_zl_offer() {
  local typed=zl word
  for word in "$@"; do _zl_words "$typed $word" >/dev/null && typed="$typed $word"; done
  _zl_words "$typed"
}
`
	switch shell {
	case "bash":
		return posix + `_zl() { COMPREPLY=($(compgen -W "$(_zl_offer "${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _zl zl zhulong`
	case "zsh":
		return "#compdef zl zhulong\n" + posix + `_zl() { compadd -- $(_zl_offer "${(@)words[2,CURRENT-1]}") || _files; }
if [ "$funcstack[1]" = _zl ]; then _zl; elif (( $+functions[compdef] )); then compdef _zl zl zhulong; fi`
	}
	return "function __zl_words\n  switch $argv[1]\n" + cases.String() + `    case '*'; return 1
  end
end
function __zl_offer
  set -l typed zl
  for word in (commandline -opc)[2..-1]
    __zl_words "$typed $word" >/dev/null; and set typed "$typed $word"
  end
  __zl_words $typed
end
complete -c zl -c zhulong -a '(__zl_offer)'`
}

func aliasCommands() command {
	return command{name: "aliases", summary: "Manage the zl-* and zhulong names", sub: []command{{
		name: "install", summary: "Link zhulong and every zl-* name to this program", example: "zl aliases install --dest ~/.local/bin",
		flags: []cli.Flag{str("dest", "make the links in `DIR`"), toggle("force", "replace what is there under those names")}, run: installAliases,
	}}}
}

func installAliases(in *invocation) error {
	dest := in.flags.String("dest")
	if dest == "" {
		return fault.Usage("say where the links go with --dest DIR")
	}
	self, err := os.Executable()
	if err = errors.Join(err, os.MkdirAll(dest, 0o755)); err != nil {
		return err
	}
	names := []string{"zl", "zhulong"}
	for _, route := range slices.Sorted(maps.Keys(routes(tree()))) {
		names = append(names, "zl-"+route)
	}
	program, err := os.Stat(self)
	if err != nil {
		return err
	}
	for _, name := range names {
		link := filepath.Join(dest, name)
		if filepath.Ext(self) == ".exe" {
			link += ".exe"
		}
		if there, err := os.Stat(link); err == nil && os.SameFile(there, program) {
			in.say("ok %s", link)
			continue
		}
		if in.flags.Bool("force") {
			_ = os.Remove(link) // if it stays, the link below says so
		}
		// Windows allows symbolic links only to some users.
		if err = os.Symlink(self, link); err != nil && !errors.Is(err, fs.ErrExist) {
			err = os.Link(self, link)
		}
		switch {
		case errors.Is(err, fs.ErrExist):
			in.say("skip existing %s", link)
		case err != nil:
			return err
		default:
			in.say("write %s", link)
		}
	}
	return nil
}
