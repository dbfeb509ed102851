package logbook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
)

const drivesDir = planning.LocalDir + "/drives"

// Dir is the drive's folder.
func (d *Drive) Dir() string { return drivesDir + "/" + d.ID }

// RecordsDir holds a copy of a lane's workflow record, laid out as in a project.
func (d *Drive) RecordsDir(lane *Lane) string { return d.Dir() + "/records/" + lane.Name }

func fileOf(id string) string { return drivesDir + "/" + id + "/drive.json" }

// Save writes the drive. The caller holds its lock.
func Save(p *project.Project, d *Drive) error {
	d.Version = project.LocalVersion
	return p.Store.WriteJSON(fileOf(d.ID), d)
}

// All reads the drives, oldest first.
func All(p *project.Project) ([]*Drive, error) {
	entries, err := os.ReadDir(p.Path(drivesDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var drives []*Drive
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		var d Drive
		if err := p.ReadLocal(fileOf(entry.Name()), &d); err != nil {
			return nil, err
		}
		if d.ID != "" { // a kill can come before the first write
			drives = append(drives, &d)
		}
	}
	slices.SortStableFunc(drives, func(a, b *Drive) int { return a.Started.Compare(b.Started) })
	return drives, nil
}

// Find reads the drive with an id or, without one, the latest.
func Find(p *project.Project, id string) (*Drive, error) {
	drives, err := All(p)
	if err != nil {
		return nil, err
	}
	if len(drives) == 0 {
		return nil, fault.Failed("no_drive", "no drive was started from this checkout").Then("zl drive --help")
	}
	var ids []string
	for _, d := range slices.Backward(drives) {
		if id == "" || d.ID == id {
			return d, nil
		}
		ids = append(ids, d.ID)
	}
	return nil, fault.Failed("no_drive", "there is no drive %s; %s", text.Line(id), text.Choices(id, ids)).Then("zl drive report")
}

// Lock keeps other processes from working on a drive.
func Lock(ctx context.Context, p *project.Project, id string) (unlock func(), err error) {
	const readersHoldIt = time.Second
	return lockWithin(ctx, p, id, readersHoldIt)
}

// Take locks a drive that exists, and reads it as it is under the lock.
func Take(ctx context.Context, p *project.Project, id string) (d *Drive, unlock func(), err error) {
	found, err := Find(p, id)
	if err != nil {
		return nil, nil, err
	}
	unlock, err = Lock(ctx, p, found.ID)
	if err != nil {
		return nil, nil, err
	}
	d, err = Find(p, found.ID)
	if err != nil {
		unlock()
		return nil, nil, err
	}
	return d, unlock, nil
}

func lockWithin(ctx context.Context, p *project.Project, id string, patience time.Duration) (unlock func(), err error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unlock, err = p.Store.Lock(limited, "drive-"+id, nil)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.Failed("drive_running", "drive %s is still running", id).Then("zl drive report --id %s", id).Retry()
	}
	return unlock, err
}

// isRunning tells a drive that is at work from one that was killed.
func isRunning(ctx context.Context, p *project.Project, id string) bool {
	unlock, err := lockWithin(ctx, p, id, 0)
	if err != nil {
		return fault.Is(err, "drive_running")
	}
	unlock()
	return false
}
