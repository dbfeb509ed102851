package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func completionCommand() command {
	return command{
		name:    "completion",
		summary: "Print a shell's completion script",
		args:    "bash|zsh|fish",
		example: "source <(zl completion bash)",
		run:     runCompletion,
	}
}

func runCompletion(_ context.Context, in *invocation) error {
	shellName, err := require("shell", in.words(), "bash", "zsh", "fish")
	if err != nil {
		return err
	}
	switch shellName {
	case "bash":
		in.print(posixFunctions(in.root) + bashCompletion)
	case "zsh":
		in.print("#compdef zl zhulong\n" + posixFunctions(in.root) + zshCompletion)
	case "fish":
		cases := completionCases(in.root, "    case '%s'; string split -- ' ' '%s'\n")
		in.print(fmt.Sprintf(fishTemplate, cases))
	}
	return nil
}

func posixFunctions(root command) string {
	return fmt.Sprintf(posixTemplate, completionCases(root, "    '%s') echo '%s' ;;\n"))
}

// completionCases formats a line for each thing that may have been typed so far, with the words that may follow it.
func completionCases(root command, format string) string {
	following := map[string]string{"zl": followingWords(root)}
	root.walk(nil, func(c command, path []string) {
		following["zl "+strings.Join(path, " ")] = followingWords(c)
		if c.alias != "" {
			following["zl "+c.alias] = followingWords(c)
			following["zl"] = c.alias + " " + following["zl"]
		}
	})
	var cases strings.Builder
	for _, typed := range slices.Sorted(maps.Keys(following)) {
		fmt.Fprintf(&cases, format, typed, following[typed])
	}
	return cases.String()
}

func followingWords(c command) string {
	words := c.subNames()
	for _, flag := range c.allFlags() {
		words = append(words, "--"+flag.Names()[0])
	}
	return strings.Join(append(words, "--help"), " ")
}

const posixTemplate = `_zl_words() {
  case "$1" in
%s    *) return 1 ;;
  esac
}
_zl_offer() {
  local typed=zl word
  for word in "$@"; do _zl_words "$typed $word" >/dev/null && typed="$typed $word"; done
  _zl_words "$typed"
}
`

const bashCompletion = `_zl() { COMPREPLY=($(compgen -W "$(_zl_offer "${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "${COMP_WORDS[COMP_CWORD]}")); }
complete -o default -F _zl zl zhulong`

const zshCompletion = `_zl() { compadd -- $(_zl_offer "${(@)words[2,CURRENT-1]}") || _files; }
if [ "$funcstack[1]" = _zl ]; then _zl; elif (( $+functions[compdef] )); then compdef _zl zl zhulong; fi`

const fishTemplate = `function __zl_words
  switch $argv[1]
%s    case '*'; return 1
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
