package lifecycle

import (
	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
)

// decisionsFile also takes the open questions under the name of their flag.
type decisionsFile struct {
	DecisionUpdate
	Hyphenated []string `json:"open-questions"`
}

// ReadDecisions reads an update from a JSON or YAML file, whose path is as a person typed it. Without a path the update is empty.
func ReadDecisions(p *project.Project, typedPath string) (DecisionUpdate, error) {
	name, err := p.Resolve(typedPath)
	if err != nil || name == "" {
		return DecisionUpdate{}, err
	}
	data, err := p.Read(name)
	if err != nil {
		return DecisionUpdate{}, fault.Failed("file_missing", "%s cannot be read", name).Then("check the path given to --file")
	}
	var file decisionsFile
	if _, err := datafile.Load(name, data, "decisions", &file); err != nil {
		return DecisionUpdate{}, err
	}
	if file.Hyphenated != nil {
		file.OpenQuestions = append(file.Hyphenated, file.OpenQuestions...)
	}
	return file.DecisionUpdate, nil
}
