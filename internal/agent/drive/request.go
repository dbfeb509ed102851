package drive

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/zl/zl/internal/agent/drive/logbook"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/briefing"
	"github.com/zl/zl/internal/briefing/tasks"
	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/checkout"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// Request says what a new drive is to do.
type Request struct {
	// Text defaults to the request of the active workflow, if that has a plan with tasks.
	Text   string
	Intent string
	Allow  []string
	// PlanFile is a project path.
	PlanFile string
	// Grant asks for that grant's open milestones, in place of all of the above.
	Grant string
	// ByAgent says that an agent is calling, whose Claim must be weighed. Whoever else runs zl drive is asking.
	ByAgent bool
	Claim   consent.Claim
}

func newLogbook(ctx context.Context, p *project.Project, request Request) (*logbook.Drive, error) {
	if err := checkStartingPoint(ctx, p); err != nil {
		return nil, err
	}
	book := &logbook.Drive{Started: p.Now(), Base: p.Repo.Head, Grant: request.Grant}
	if request.Grant != "" {
		pieces, err := milestonePieces(p, request.Grant)
		if err != nil {
			return nil, err
		}
		book.ID = newID(request.Grant)
		book.Pieces = pieces
		return book, nil
	}
	piece, err := requestedPiece(p, request)
	if err != nil {
		return nil, err
	}
	asked, err := weighRequest(p, request, piece.Request)
	if err != nil {
		return nil, err
	}
	book.ID = newID(piece.Request)
	book.Pieces = []*logbook.Piece{piece}
	book.Asked = &asked
	return book, nil
}

func newID(words string) string {
	const longestSlug, randomLetters = 32, 4
	return cmp.Or(text.Slug(words, longestSlug), "drive") + "-" + strings.ToLower(rand.Text()[:randomLetters])
}

// checkStartingPoint refuses a project whose last commit could not be judged as its working tree is.
func checkStartingPoint(ctx context.Context, p *project.Project) error {
	if p.Repo.Head == "" {
		return fault.Failed("no_commit", "a drive starts from the last commit, and there is none").Then("git add -A && git commit")
	}
	worktree, err := p.Scan(ctx)
	if err != nil {
		return err
	}
	uncommitted, err := change.Uncommitted(ctx, p, worktree)
	if err != nil {
		return err
	}
	changed := git.Tree(git.After(uncommitted)).Paths()
	for _, name := range changed {
		if name == planning.ManifestFile {
			return fault.Failed("uncommitted_settings", "a drive starts from the last commit, which lacks the present %s", name).
				Then("commit it, and run the command again")
		}
	}
	if len(p.PresentPolicy(worktree.Files).Checks) == 0 {
		return fault.Failed("no_check", "no check is declared or detected, so nothing could prove the work").
			Then("declare checks.test.run in %s, and commit it", planning.ManifestFile)
	}
	if len(changed) > 0 {
		p.Notify("the drive starts from the last commit, without your changes to " + text.Some(changed))
	}
	return nil
}

func requestedPiece(p *project.Project, request Request) (*logbook.Piece, error) {
	piece := &logbook.Piece{Request: secret.Mask(request.Text), Intent: request.Intent, Allow: request.Allow}
	if err := addPlan(p, piece, request.PlanFile); err != nil {
		return nil, err
	}
	if piece.Request == "" {
		return nil, fault.Usage("say what is to be done, or give --authorization GRANT")
	}
	piece.Kind = workflow.LightKind
	if piece.Intent == workflow.Fix || piece.Intent == workflow.DiagnoseOnly {
		piece.Kind = "debug"
	}
	return piece, nil
}

// addPlan gives a piece the plan in a file or, without one, the active workflow's if that has open tasks.
func addPlan(p *project.Project, piece *logbook.Piece, file string) error {
	if file == "" {
		active, err := checkout.Active(p)
		if err != nil || active == nil {
			return err
		}
		board, err := tasks.ReadOf(p, &active.State, "")
		if err != nil || len(board.Tasks) == 0 {
			return err
		}
		file = board.File
		piece.Request = cmp.Or(piece.Request, active.Request)
		p.Notify("the drive follows the plan of the active workflow, " + file)
	}
	board, err := tasks.Show(p, "", file)
	if err != nil {
		return err
	}
	if err := board.Workable(); err != nil {
		return err
	}
	data, err := p.Read(file)
	if err != nil {
		return err
	}
	piece.Plan = text.Decode(bytes.TrimSpace(data)) + "\n"
	return nil
}

func weighRequest(p *project.Project, request Request, work string) (workflow.Consent, error) {
	if request.ByAgent || request.Claim.Observed {
		return consent.Weigh(p, request.Claim, consent.Subject{Act: consent.AskForWork})
	}
	return workflow.Consent{Strength: workflow.Asserted, Text: secret.Excerpt(work)}, nil
}

func milestonePieces(p *project.Project, grantID string) ([]*logbook.Piece, error) {
	grant, err := checkout.Grant(p, grantID)
	if err != nil {
		return nil, err
	}
	children, err := checkout.Children(p, grant)
	if err != nil {
		return nil, err
	}
	open := briefing.OpenMilestones(grant, children, p.Now())
	if len(open) == 0 {
		return nil, fault.Failed("nothing_to_drive", "the milestones of %s are complete", grant.ID).Then("zl workflow grants")
	}
	if refusal := grant.Refusal(open[0], children, p.Now()); refusal != "" {
		return nil, fault.Failed("not_covered", "grant %s does not cover %s: %s", grant.ID, open[0].Milestone, refusal).
			Then("zl workflow authorize --help")
	}
	var pieces []*logbook.Piece
	for _, work := range open {
		piece := &logbook.Piece{Milestone: work.Milestone, Request: work.Request, Kind: work.Kind, Intent: work.Intent}
		if piece.Kind == "execute-phase" { // the same action, with a plan only once the change is large
			piece.Kind = workflow.LightKind
		}
		if contract := grant.Contract(work.Milestone); contract != nil {
			for _, need := range contract.Needs {
				piece.Needs = append(piece.Needs, grant.Contract(need).ID)
			}
		}
		pieces = append(pieces, piece)
	}
	return pieces, nil
}
