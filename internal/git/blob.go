package git

import "strings"

// Blob is one version of a file: its object id, after "<mode>:" unless it is a
// plain file. The empty Blob means that there is no file.
type Blob string

const (
	modePlain      = "100644"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
	modeFolder     = "40000"

	// modeLength is how many digits git prints for a mode.
	modeLength = len(modePlain)
)

func newBlob(mode, id string) Blob {
	if mode == modePlain {
		return Blob(id)
	}
	return Blob(mode + ":" + id)
}

func (b Blob) split() (mode, id string) {
	if len(b) > modeLength && b[modeLength] == ':' {
		return string(b[:modeLength]), string(b[modeLength+1:])
	}
	return modePlain, string(b)
}

// hasContent is false for no file, and for a submodule.
func (b Blob) hasContent() bool { return b != "" && !b.Submodule() }

// Executable reports whether the file has its execute bit set.
func (b Blob) Executable() bool { return strings.HasPrefix(string(b), modeExecutable+":") }

// Link reports whether the file is a symbolic link.
func (b Blob) Link() bool { return strings.HasPrefix(string(b), modeLink+":") }

// Submodule reports whether the entry stands for another repository.
func (b Blob) Submodule() bool { return strings.HasPrefix(string(b), modeSubmodule+":") }
