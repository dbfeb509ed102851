package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/agent/drive"
	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/overview"
	"github.com/zl/zl/internal/project"
)

func driveIDFlag(into *string) cli.Flag {
	return stringFlag(into, "id", "the drive's `ID`, if not the latest")
}

func driveReportCommand() command {
	var opts idOptions
	return command{
		name:    "report",
		summary: "Say what a drive got ready, what waits for an answer, and what each piece took",
		example: "zl drive report",
		flags:   []cli.Flag{driveIDFlag(&opts.id)},
		run:     inProjectWith(&opts, runDriveReport),
	}
}

func runDriveReport(ctx context.Context, in *invocation, p *project.Project, opts idOptions) error {
	book, err := logbook.Find(p, opts.id)
	if err != nil {
		return err
	}
	report := logbook.ReportOn(ctx, p, book)
	in.data = report
	showDrive(in, report)
	showDriveNext(in, report)
	return nil
}

func showDrive(in *invocation, report logbook.Report) {
	in.print("drive " + report.ID + " " + in.paintStatus(report.Status) + ": " + report.Summary())
	for _, piece := range report.Pieces {
		in.print(cmp.Or(string(piece.Review), in.paintStatus(piece.Status)) + " " + piece.Title())
		switch {
		case piece.Status == logbook.Blocked:
			in.detail("question: %s", piece.Reason)
		case piece.Reason != "":
			in.detail("why: %s", piece.Reason)
		}
		for _, line := range piece.Verdict {
			in.print("  " + line)
		}
		if piece.Branch != "" && piece.Review != logbook.Rejected {
			in.detail("branch %s; %s", piece.Branch, piece.Summary())
		}
		if piece.Worktree != "" {
			in.detail("worktree %s", piece.Worktree)
		}
		if piece.Log != "" && piece.Status != logbook.Ready {
			in.detail("log %s", piece.Log)
		}
	}
}

func showDriveNext(in *invocation, report logbook.Report) {
	if next := report.Next(); next != "" {
		in.say("next: %s", next)
	}
}

func (o *output) paintStatus(status logbook.Status) string {
	switch status {
	case logbook.Ready:
		return o.paint(green, string(status))
	case logbook.Stuck, logbook.Spent:
		return o.paint(red, string(status))
	}
	return o.paint(yellow, string(status))
}

type driveReviewOptions struct {
	id   string
	sign signOptions
}

func driveReviewCommand() command {
	var opts driveReviewOptions
	return command{
		name:    "review",
		summary: "Go through a drive's ready pieces at the terminal, and accept or reject each",
		about:   "An accepted piece is completed on its branch, for you to merge. A rejected one loses its branch.",
		example: "zl drive review",
		flags:   []cli.Flag{driveIDFlag(&opts.id), boolFlag(&opts.sign.sign, "sign", "sign each acceptance with your SSH key")},
		run:     inProjectWith(&opts, runDriveReview),
	}
}

func runDriveReview(ctx context.Context, in *invocation, p *project.Project, opts driveReviewOptions) error {
	if !in.atTerminal() {
		return fault.Failed("needs_terminal", "only the user can accept a drive's work, at a terminal").
			Then("ask the user to run: zl drive review")
	}
	reviewed, err := drive.Review(ctx, p, opts.id, drive.Reviewer{
		Ask:   in.askAboutPiece,
		Claim: consent.Claim{Observed: true, Sign: opts.sign.signer(ctx, in)},
	})
	if err != nil {
		return err
	}
	showDrive(in, reviewed.Report)
	if reviewed.Merge != "" {
		in.say("to merge what you accepted: %s", reviewed.Merge)
	}
	showDriveNext(in, reviewed.Report)
	return nil
}

func (in *invocation) askAboutPiece(ctx context.Context, worktree *project.Project, j *judge.Judgement) (logbook.Review, error) {
	showResult(in, j, overview.Result(ctx, worktree, j))
	showChangedTests(in, j)
	answer, err := in.ask(ctx, "Accept this result? [y]es, [r]eject and delete its branch, or Enter for later:")
	switch strings.ToLower(answer) {
	case "y", "yes", "a", "accept":
		return logbook.Accepted, err
	case "r", "reject":
		return logbook.Rejected, err
	}
	return "", err
}
