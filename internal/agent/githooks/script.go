package githooks

import (
	"os"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/base/shell"
)

const (
	ownHeader = "#!/bin/sh\n# Made by zl git-hooks install.\n"
	// asideSuffix names the folder for hooks that cannot take a block. It lies beside the
	// hooks' own, so that a hook there keeps its name and ".." means what it meant.
	asideSuffix = ".before-zl"
)

var shellShebang = text.Pattern(`\A#!.*\b(sh|bash|dash|zsh)\b.*\n`)

// callBlock has a hook ask zl. Only exit code 1 refuses, so a zl that is missing or broken holds nobody up.
func callBlock(hook, prefix string) string {
	return string(managed.Hash.Put(nil, callLine(hook, prefix)))
}

func callLine(hook, prefix string) string {
	call := shell.Join([]string{"zl", "git-hooks", "run", hook, "--target", "./" + prefix})
	return "if command -v zl >/dev/null 2>&1; then " + call + " </dev/null || [ $? != 1 ] || exit 1; fi"
}

// chainScript calls the hook that was set aside, with links to the neighbours that it may look for.
// A hook that is a link to this one is passed on under its own name.
func chainScript(hook string) string {
	return `here=$(CDPATH= cd -P -- "$(dirname -- "$0")" && pwd) || exit
kept=$here` + asideSuffix + ` hook=` + hook + `
[ -x "$kept/$hook" ] || exit 0
for file in "$here"/* "$here"/.[!.]*; do
	link=$kept/${file##*/}
	if [ -e "$link" ] || [ -L "$link" ]; then continue
	elif [ -L "$file" ]; then cp -P "$file" "$link"
	elif [ -e "$file" ]; then ln -s "../${here##*/}/${file##*/}" "$link"
	fi
done
[ ! -L "$0" ] || hook=${0##*/}
exec "$kept/$hook" "$@"
`
}

// readScript returns a hook's text, unless the hook is a link: the file behind that is not zl's to change.
func readScript(file string) []byte {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(file) // one that cannot be read is set aside whole
	return data
}
