package consent

import (
	"os"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// DrivenFile is in a drive's worktree while the agent runs. It reaches the hooks and servers that get no variables.
const DrivenFile = planning.LocalDir + "/driven"

// Driven reports whether the caller is an agent that zl drive started. No user is then there to be quoted.
func Driven(store *planning.Store) bool {
	return os.Getenv(runtimes.DriveVariable) != "" || store.Exists(DrivenFile)
}

// RefuseDriven refuses an act to an agent that zl drive started. The act completes "it cannot ...".
func RefuseDriven(p *project.Project, act string) error {
	if !Driven(p.Store) {
		return nil
	}
	return fault.Failed("driven", "this agent was started by zl drive, so it cannot %s", act).
		Then(`do the work and stop; if only the user can settle something: zl workflow block --reason "THE QUESTION"`)
}
