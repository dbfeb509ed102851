//go:build !linux

package git

import "errors"

// folderEvents exists only on Linux. Other systems report changes late, so that their silence proves nothing.
type folderEvents struct{}

func newFolderEvents() (*folderEvents, error) { return nil, errors.ErrUnsupported }

func (*folderEvents) close() {}

func (*folderEvents) add(string, string) ([]string, error) { return nil, errors.ErrUnsupported }

func (*folderEvents) take() (names []string, complete bool) { return nil, false }
