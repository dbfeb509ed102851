package provider

import (
	"testing"

	"github.com/zl/zl/internal/project"
)

func TestAGivenCommandLeavesTheProjectAlone(t *testing.T) {
	const key = "code_map.update_command"
	var p project.Project
	p.Settings.Policy.Providers.Commands = map[string]string{key: "configured"}

	other := WithCommand(&p, key, "given")
	if got := other.Settings.Policy.Providers.Commands[key]; got != "given" {
		t.Errorf("the new project has the command %q", got)
	}
	if got := p.Settings.Policy.Providers.Commands[key]; got != "configured" {
		t.Errorf("the first project's command became %q", got)
	}
}
