// Package oldtrace gives the callers of package govern the names that have moved out of internal/trace.
// It goes when govern goes.
package oldtrace

import (
	"github.com/zl/zl/internal/docs/ambiguity"
	"github.com/zl/zl/internal/docs/answer"
	"github.com/zl/zl/internal/docs/golden"
	"github.com/zl/zl/internal/docs/links"
	"github.com/zl/zl/internal/docs/matrix"
	"github.com/zl/zl/internal/docs/requirement"
	internal "github.com/zl/zl/internal/trace"
	"github.com/zl/zl/trace"
)

type (
	Reference    = trace.Reference
	Citation     = trace.Citation
	Standing     = trace.Standing
	Proof        = trace.Proof
	Requirement  = trace.Requirement
	Link         = links.Link
	Matrix       = matrix.Matrix
	Row          = matrix.Row
	Sources      = matrix.Sources
	Issue        = answer.Issue
	Ambiguity    = ambiguity.Finding
	VagueTerm    = ambiguity.VagueTerm
	Golden       = golden.Golden
	Goldens      = golden.File
	GoldenResult = golden.Result
)

const (
	Verified         = trace.Verified
	Unverified       = trace.Unverified
	Uncovered        = trace.Uncovered
	Suspect          = trace.Suspect
	DefaultIDPattern = requirement.DefaultIDPattern
)

var (
	ParseReference = trace.ParseReference
	References     = internal.References
	Pin            = internal.Pin
	AuditAnswer    = answer.Audit
	Ambiguities    = ambiguity.Find
	VagueTerms     = ambiguity.BuiltIn
	NewFormats     = requirement.NewParser
	SpecFolders    = requirement.SpecFolders
	Find           = requirement.Find
	NewLinker      = links.NewFinder
	Build          = matrix.New
)
