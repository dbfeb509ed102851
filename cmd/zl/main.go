// Command zl governs the work of AI coding agents inside a repository.
package main

import (
	"os"

	"github.com/zl/zl/cmd/zl/internal/cli"
	_ "github.com/zl/zl/cmd/zl/internal/lategc" // for a quicker start
)

func main() {
	os.Exit(cli.Main(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
