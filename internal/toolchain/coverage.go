package toolchain

// Coverage says for each executable line whether it ran. Files are named as the runner names them, like those of tests.
type Coverage map[string]map[int]bool

// CoverageReader adds what one toolchain measured, once the command has ended.
type CoverageReader func(into Coverage) error

// mark notes an executable line. One that ran once has run.
func (c Coverage) mark(file string, line int, ran bool) {
	if c[file] == nil {
		c[file] = map[int]bool{}
	}
	c[file][line] = c[file][line] || ran
}

// ReadCoverage merges what the toolchains measured. It returns nil if none of them could measure the command.
func (p *Plan) ReadCoverage() (Coverage, error) {
	if len(p.coverage) == 0 {
		return nil, nil
	}
	coverage := Coverage{}
	for _, read := range p.coverage {
		if err := read(coverage); err != nil {
			return nil, err
		}
	}
	return coverage, nil
}
