package git

import (
	"io"
	"os"
	"strings"
)

// ReadWorking returns what a file of the working tree holds, as git would see it: a link's content is its target.
// For a file that may be large, use ReadWorkingWithin or OpenWorking.
func (r *Repo) ReadWorking(file File) ([]byte, error) {
	return r.ReadWorkingWithin(file, noLimit)
}

// ReadWorkingWithin is ReadWorking, but returns ErrTooLarge for a file of more than limit bytes, without reading it.
func (r *Repo) ReadWorkingWithin(file File, limit int64) ([]byte, error) {
	if !file.Blob.hasContent() {
		return nil, nil
	}
	if target, ok := r.linkTarget(file); ok {
		return []byte(target), nil
	}
	if info, err := os.Stat(r.abs(file.Path)); err == nil && info.Size() > limit {
		return nil, ErrTooLarge
	}
	return os.ReadFile(r.abs(file.Path))
}

// OpenWorking streams what ReadWorking would return.
func (r *Repo) OpenWorking(file File) (io.ReadCloser, error) {
	if !file.Blob.hasContent() {
		return io.NopCloser(strings.NewReader("")), nil
	}
	if target, ok := r.linkTarget(file); ok {
		return io.NopCloser(strings.NewReader(target)), nil
	}
	return openWithin(r.abs(file.Path), noLimit)
}

// linkTarget reports false for a link that git checked out as a plain file, as it does where the system has no links.
func (r *Repo) linkTarget(file File) (string, bool) {
	if !file.Blob.Link() {
		return "", false
	}
	target, err := os.Readlink(r.abs(file.Path))
	return target, err == nil
}

// ReadWithin returns a regular file of the working tree, unless it has more than limit bytes.
func (r *Repo) ReadWithin(name string, limit int64) ([]byte, error) {
	if info, err := os.Stat(r.abs(name)); err == nil && (info.Size() > limit || !info.Mode().IsRegular()) {
		return nil, ErrTooLarge
	}
	return os.ReadFile(r.abs(name))
}

func openWithin(name string, limit int64) (io.ReadCloser, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > limit {
		return nil, ErrTooLarge
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}
