package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/zl/zl/schemas"
)

// The script commands in this file assert something and change nothing. scriptCommands lists them.

// blocked GATE [PATTERN] requires that completion-check fails, and that GATE is among the causes.
func scriptBlocked(ts *testscript.TestScript, args []string) {
	requireExit(ts, "1", "zl", "completion-check")
	requireVerdictLine(ts, "FAIL "+args[0], args[1:])
}

// passes GATE [PATTERN] requires that GATE passes, whatever the others do.
func scriptPasses(ts *testscript.TestScript, args []string) {
	requireExit(ts, "any", "zl", "completion-check")
	requireVerdictLine(ts, "PASS "+args[0], args[1:])
}

// eligible requires that completion-check passes.
func scriptEligible(ts *testscript.TestScript, _ []string) {
	requireExit(ts, "0", "zl", "completion-check")
	requireVerdictLine(ts, "completion eligible", nil)
}

func requireVerdictLine(ts *testscript.TestScript, start string, rest []string) {
	pattern := "(?m)^" + start + `\b.*` + strings.Join(rest, "")
	if !regexp.MustCompile(pattern).MatchString(ts.ReadFile("stdout")) {
		ts.Fatalf("no line matches %s", pattern)
	}
}

// json PATH PATTERN validates stdout as the envelope, and matches a field. In a list, a step is an index or an item's id.
func scriptJSON(ts *testscript.TestScript, args []string) {
	path := args[0]
	pattern := args[1]
	value, err := decodeValid("cli-output", ts.ReadFile("stdout"))
	ts.Check(err)
	for step := range strings.SplitSeq(path, ".") {
		switch container := value.(type) {
		case map[string]any:
			value = container[step]
		case []any:
			i := itemIndex(container, step)
			if i < 0 || i >= len(container) {
				ts.Fatalf("no item %s", step)
			}
			value = container[i]
		}
	}
	got := fmt.Sprint(value)
	if !regexp.MustCompile("(?s)^(?:" + pattern + ")$").MatchString(got) {
		ts.Fatalf("%s is %s, want %s", path, got, pattern)
	}
}

func itemIndex(items []any, step string) int {
	if i, err := strconv.Atoi(step); err == nil {
		return i
	}
	return slices.IndexFunc(items, func(item any) bool {
		object, ok := item.(map[string]any)
		return ok && object["id"] == step
	})
}

// decodeValid decodes a JSON document that must fit the named schema.
func decodeValid(schema, document string) (any, error) {
	var value any
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		return nil, err
	}
	problems, err := schemas.Validate(schema, value)
	if err != nil {
		return nil, err
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("breaks the %s schema: %v", schema, problems)
	}
	return value, nil
}

// stored checks every JSON file and every event under .planning against its schema.
func scriptStored(ts *testscript.TestScript, _ []string) {
	schemaOf := map[string]string{
		"events.jsonl":        "event",
		"WORKFLOW_STATE.json": "workflow-state",
		"AUTHORIZATION.json":  "authorization",
		"POLICY_LOCK.json":    "policy-lock",
		"config.json":         "config",
		"checkout.json":       "checkout",
		"conversation.json":   "conversation",
	}
	ts.Check(filepath.WalkDir(ts.MkAbs(".planning"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == "zhulong" {
			return fs.SkipDir // a migration keeps Zhulong's own files there
		}
		schema, ok := schemaOf[entry.Name()]
		if !ok {
			return nil
		}
		documents := []string{ts.ReadFile(path)}
		if filepath.Ext(path) == ".jsonl" {
			documents = slices.Collect(strings.Lines(documents[0]))
		}
		for _, document := range documents {
			if _, err := decodeValid(schema, document); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		return nil
	}))
}

// digest NAME PATH... puts a digest of files into a variable, or, if it is set already, requires the same digest.
func scriptDigest(ts *testscript.TestScript, args []string) {
	variable := args[0]
	roots := args[1:]
	hash := sha256.New()
	for _, root := range roots {
		ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.Type().IsRegular() {
				fmt.Fprintf(hash, "%q %q\n", path, ts.ReadFile(path))
			}
			return nil
		}))
	}
	digest := hex.EncodeToString(hash.Sum(nil))
	if before := ts.Getenv(variable); before != "" && before != digest {
		ts.Fatalf("%v changed", roots)
	}
	ts.Setenv(variable, digest)
}
