package setup

import (
	"bytes"
	"cmp"
	"context"

	"github.com/zl/zl/internal/export/cijob"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/planning"
)

const gitLabFile = ".gitlab-ci.yml"

// writeJob writes the pull-request check at the repository's root. It never edits a file that is not zl's.
func writeJob(ctx context.Context, p *project.Project, system string, files git.Tree, force bool) (planning.Written, error) {
	repository, err := planning.At(p.Repo.Top)
	if err != nil {
		return planning.Written{}, err
	}
	job := survey.JobFor(survey.Source{Files: files, Read: p.ReadText}, p.Repo.Prefix, p.PresentPolicy(files).Checks)
	defaultBranch, _ := p.Repo.History().DefaultBranch(ctx)
	job.DefaultBranch = cmp.Or(defaultBranch, p.Repo.Branch, "main")
	content, err := job.Render(system)
	if err != nil {
		return planning.Written{}, err
	}
	name := cijob.GitHubFile
	if system == cijob.GitLab {
		name = gitLabFile
		firstLine, _, _ := bytes.Cut(content, []byte("\n"))
		if present, err := repository.Read(name); err == nil && !bytes.HasPrefix(present, firstLine) {
			name = ".gitlab/zl.yml"
			p.Notify("add this to " + gitLabFile + ": include: [{local: " + name + "}]")
		}
	}
	if repository.Exists(name) && !force {
		return planning.Written{Action: "skip existing", Path: name}, nil
	}
	return planning.Written{Action: "write", Path: name}, repository.Write(name, content)
}
