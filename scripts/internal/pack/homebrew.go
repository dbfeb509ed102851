package main

import (
	"fmt"
	"strings"
)

const formulaText = `class Zl < Formula
  desc %q
  homepage %q
  version %q
  license "Apache-2.0"
%s
  def install
    bin.install "zl"
    man1.install "man/zl.1"
    bash_completion.install "completions/zl.bash" => "zl"
    zsh_completion.install "completions/zl.zsh" => "_zl"
    fish_completion.install "completions/zl.fish"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/zl --version")
  end
end
`

// formula is the Homebrew formula, which takes the release's archives.
func formula(version string, builds []build) string {
	inHomebrew := strings.NewReplacer("darwin", "macos", "amd64", "intel", "arm64", "arm")
	var downloads strings.Builder
	for _, system := range []string{"darwin", "linux"} {
		fmt.Fprintf(&downloads, "\n  on_%s do\n", inHomebrew.Replace(system))
		for _, b := range builds {
			if b.os == system {
				address := homePage + "/releases/download/" + version + "/" + b.archive
				fmt.Fprintf(&downloads, "    on_%s do\n      url %q\n      sha256 %q\n    end\n", inHomebrew.Replace(b.arch), address, b.checksum)
			}
		}
		downloads.WriteString("  end\n")
	}
	return fmt.Sprintf(formulaText, description, homePage, strings.TrimPrefix(version, "v"), downloads.String())
}
