package requirement

import (
	"path"
	"strings"
)

const (
	gsdArchive      = ".planning/milestones"
	openSpecArchive = "openspec/changes/archive"
)

// Archives lists where other tools keep the requirements of finished work.
func Archives() []string {
	return []string{gsdArchive + "/*REQUIREMENTS.md", gsdArchive + "/*/REQUIREMENTS.md", openSpecArchive + "/*/specs"}
}

// archivedMilestone returns the v1.0 of v1.0-REQUIREMENTS.md or of v1.0/REQUIREMENTS.md.
func archivedMilestone(name string) string {
	milestone := strings.TrimSuffix(strings.TrimPrefix(name, gsdArchive+"/"), "REQUIREMENTS.md")
	return strings.TrimRight(milestone, "-/")
}

// openSpecCapability names a spec by its folder, after its change if it is archived.
func openSpecCapability(name string) string {
	if archived, isArchived := strings.CutPrefix(path.Dir(name), openSpecArchive+"/"); isArchived {
		return strings.Replace(archived, "/specs/", "/", 1)
	}
	return strings.TrimPrefix(path.Dir(name), openSpecFolder+"/")
}
