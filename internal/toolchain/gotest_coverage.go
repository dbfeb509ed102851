package toolchain

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Cover gives each go test in the command a profile of its own.
func (g goTest) Cover(plan *Plan) (CoverageReader, error) {
	places := goFlagPlaces(plan.Calls())
	if len(places) == 0 {
		return nil, nil
	}
	scratch, err := plan.Scratch(g)
	if err != nil {
		return nil, err
	}
	var profiles []string
	for i, place := range slices.Backward(places) {
		profile := filepath.Join(scratch, fmt.Sprintf("%d.cover", i))
		plan.Insert(place, "-coverpkg=./...", "-coverprofile="+profile)
		profiles = append(profiles, profile)
	}
	return func(into Coverage) error {
		for _, profile := range profiles {
			if err := readGoProfile(profile, into); err != nil {
				return fmt.Errorf("reading Go's coverage: %w", err)
			}
		}
		return nil
	}, nil
}

func readGoProfile(name string, into Coverage) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "mode:") {
			continue
		}
		if err := markGoBlock(lines.Text(), into); err != nil {
			return err
		}
	}
	return lines.Err()
}

// markGoBlock reads a line of the form FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT.
func markGoBlock(block string, into Coverage) error {
	colon := strings.LastIndexByte(block, ':')
	if colon < 0 {
		return fmt.Errorf("%q names no file", block)
	}
	var first, last, column, statements, count int
	_, err := fmt.Sscanf(block[colon+1:], "%d.%d,%d.%d %d %d", &first, &column, &last, &column, &statements, &count)
	if err != nil {
		return fmt.Errorf("%q: %w", block, err)
	}
	for line := first; statements > 0 && line <= last; line++ {
		into.mark(block[:colon], line, count > 0)
	}
	return nil
}
