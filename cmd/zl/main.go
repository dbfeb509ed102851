// Command zl governs the work of AI coding agents inside a repository.
package main

import (
	"os"

	"github.com/zl/zl/cmd/zl/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
