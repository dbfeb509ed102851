//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// fakeGH answers the action's calls from files, and notes each call.
const fakeGH = `#!/bin/sh
echo "$*" >> "$RUNNER_TEMP/calls"
case "$*" in
*/reviews*) cat "$RUNNER_TEMP/reviews" 2>/dev/null || echo '[]' ;;
*.head.sha) git rev-parse HEAD ;;
*/pulls/7) printf '{"user": {"login": "author"}, "head": {"sha": "%s"}}' "$(git rev-parse HEAD)" ;;
*POST*) echo 99 > "$RUNNER_TEMP/comments" ;;
*comments*--paginate*) cat "$RUNNER_TEMP/comments" 2>/dev/null || true ;;
esac
`

type workflowStep struct {
	Uses, Run string
}

// asActionsJob makes a scratch clone of the branch pr, in the environment of a job for pull request 7.
// Its cache already holds a build of zl.
func (r repository) asActionsJob() repository {
	temp := r.TempDir()
	r.sh("git clone -q . " + temp + "/job && mkdir " + temp + "/zl-bin " + temp + "/path && cp " + binDir + "/zl " + temp + "/zl-bin")
	if err := os.WriteFile(temp+"/path/gh", []byte(fakeGH), 0o755); err != nil {
		r.Fatal(err)
	}
	r.dir = temp + "/job"
	r.env = append(r.env[:len(r.env):len(r.env)],
		"PATH="+temp+"/path:"+os.Getenv("ZL_NPM_PACKAGES")+"/.bin:"+os.Getenv("PATH"),
		"CI=true", "GITHUB_ACTIONS=true", "GITHUB_EVENT_NAME=pull_request", "GITHUB_BASE_REF=main", "GITHUB_REF=refs/pull/7/merge",
		"GITHUB_REPOSITORY=shop/shop", "GITHUB_OUTPUT="+temp+"/output", "RUNNER_TEMP="+temp,
		"GITHUB_ACTION_PATH="+must(filepath.Abs("../..")), "UV_OFFLINE=1",
	)
	return r
}

// runAction runs the action's own steps, and reports whether they all passed. Like the comment's, each runs regardless.
func (r repository) runAction() (log string, passed bool) {
	var action struct {
		Runs struct{ Steps []workflowStep }
	}
	if err := yaml.Unmarshal([]byte(readFile(r.T, "../../action.yml")), &action); err != nil {
		r.Fatal(err)
	}
	passed = true
	for _, step := range action.Runs.Steps {
		out, err := r.command(step.Run).CombinedOutput()
		log += string(out)
		passed = passed && err == nil
	}
	return log, passed
}

// runWorkflow runs the generated workflow, but for the steps that are other people's actions.
func (r repository) runWorkflow() (log string, passed bool) {
	var workflow struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	if err := yaml.Unmarshal([]byte(r.sh("cat .github/workflows/zl.yml")), &workflow); err != nil {
		r.Fatal(err)
	}
	steps := workflow.Jobs["completion-check"].Steps
	for _, step := range steps {
		r.sh(step.Run)
	}
	r.expect(steps[len(steps)-1].Uses, "/zl@")
	return r.runAction()
}

func TestTheGeneratedWorkflowRuns(t *testing.T) {
	slow(t)
	tests := []struct{ project, program, prepare, source, installs string }{
		{project: "go", program: "go", source: "refund/refund.go", installs: "actions/setup-go"},
		{
			project: "node", program: "pnpm", source: "src/refund.js", installs: "pnpm install --frozen-lockfile",
			prepare: "echo node_modules > .gitignore && pnpm install --offline",
		},
		{
			project: "python", program: "uv", source: "shop/refund.py", installs: "uv sync --locked",
			prepare: `printf '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\n' > pyproject.toml && uv lock --offline`,
		},
	}
	for _, test := range tests {
		t.Run(test.program, func(t *testing.T) {
			needProgram(t, "bash")
			r := newFolder(t)
			r.env = append(r.env, "PATH="+binDir+":"+os.Getenv("ZL_NPM_PACKAGES")+"/.bin:"+os.Getenv("PATH"))
			if r.command("command -v "+test.program).Run() != nil {
				t.Skipf("needs %s", test.program)
			}
			r.copyProject(test.project)
			r.sh("git init -q -b main\n" + test.prepare)
			r.sh("zl init --ci github && git add -A && git commit -qm start && git checkout -qb pr")
			r.expect(r.sh("cat .github/workflows/zl.yml"), test.installs, "merge_group:", "pull_request_review:")
			r.sh("sed s/50000/30000/ " + test.source + " > ../new && cp ../new " + test.source + " && git commit -qam fix")

			job := r.asActionsJob()
			if log, passed := job.runWorkflow(); !passed {
				t.Fatalf("the fix is refused:\n%s", log)
			}
			job.sh("git checkout origin/main " + test.source)
			if log, passed := job.runAction(); passed {
				t.Fatalf("the fault passes:\n%s", log)
			}
		})
	}
}

func TestTheActionReadsReviewsAndKeepsOneComment(t *testing.T) {
	needProgram(t, "bash")
	r := newRepository(t, "fees")
	r.sh(`git checkout -qb pr
		sed 's|/ 100|/ 50|' fee.go > new && mv new fee.go
		sed 's/got != 1 /got != 2 /' fee_test.go > new && mv new fee_test.go
		git commit -qam double`)
	job := r.asActionsJob()
	if log, passed := job.runAction(); passed {
		t.Fatalf("a changed expectation passes unapproved:\n%s", log)
	}
	job.sh(`printf '[{"state": "APPROVED", "commit_id": "%s", "author_association": "MEMBER", "user": {"login": "member"}}]' \
		"$(git rev-parse HEAD)" > ../reviews`)
	if log, passed := job.runAction(); !passed {
		t.Fatalf("the approval does not count:\n%s", log)
	}
	calls := job.sh("cat ../calls")
	job.expect(calls, "PATCH repos/shop/shop/issues/comments/99")
	if posts := strings.Count(calls, "POST"); posts != 1 {
		t.Errorf("%d comments were made", posts)
	}
	job.expect(job.sh("cat ../zl-comment.md ../output"), "completion eligible", "agreed", "key=zl-")
}

func TestTheActionTakesOnlyAReleaseThatMatchesItsChecksum(t *testing.T) {
	needProgram(t, "curl")
	needProgram(t, "sha256sum")
	job := newRepository(t, "shell").asActionsJob()
	job.sh(`name=zl_v1.2.3_$(go env GOOS)_$(go env GOARCH)
		mkdir -p ../releases/download/v1.2.3/$name && cd ../releases/download/v1.2.3
		printf '#!/bin/sh\necho zl v1.2.3\n' > $name/zl && chmod +x $name/zl
		tar -czf $name.tar.gz -C $name zl && sha256sum $name.tar.gz > checksums.txt`)
	const download = `ZL_RELEASES=file://$RUNNER_TEMP/releases bash "$GITHUB_ACTION_PATH/scripts/action.sh" download`
	job.expect(job.sh("ZL_ACTION_REF=v1.2.3 "+download+" && ../zl-bin/zl && ! test -e ../output"), "zl v1.2.3")
	job.expect(job.sh("ZL_ACTION_REF=v9.9.9 "+download+" && cat ../output"), "key=zl-")
	job.sh("rm ../zl-bin/zl && for archive in ../releases/download/*/*.gz; do echo >> $archive; done")
	job.expect(job.sh("! ZL_ACTION_REF=v1.2.3 "+download+" && ! test -e ../zl-bin/zl"), "does not match its checksum")
}

func TestTheGeneratedGitLabJobRuns(t *testing.T) {
	r := newRepository(t, "shell")
	r.sh("zl init --ci gitlab && git add -A && git commit -qm ci && git checkout -qb pr")
	var pipeline struct{ ZL struct{ Script []string } }
	if err := yaml.Unmarshal([]byte(r.sh("cat .gitlab-ci.yml")), &pipeline); err != nil {
		t.Fatal(err)
	}
	job := `set -e; rm -f zl.xml; mkdir -p .zl-bin; cp "$(command -v zl)" .zl-bin
		export CI=true CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse main)
		` + strings.Join(pipeline.ZL.Script, "\n")
	r.expect(r.sh("! ("+job+") && cat zl.xml"), "<failure")
	r.expect(r.sh("echo limit=30000 >> src/refund.sh && git commit -qam fix\n"+job), "completion eligible")
}
