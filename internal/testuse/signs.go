package testuse

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// sign is how strongly a file, taken alone, looks like test support.
type sign int

const (
	noSign sign = iota
	// weakSign is one that the product's own modules may show too, such as being named "helpers".
	weakSign
	strongSign
)

func (t *tree) signOf(ctx context.Context, name string) (sign, error) {
	loaded, err := t.loadedAs(ctx, name)
	if err != nil {
		return noSign, err
	}
	if familyOf(name) == data {
		return max(loaded, t.signOfData(name)), nil
	}
	content, err := t.read(ctx, name)
	if err != nil {
		return noSign, err
	}
	found := max(loaded, signOfPath(name), signOfSource(name, content))
	if found == strongSign || familyOf(name) != golang {
		return found, nil
	}
	ofPackage, err := t.signOfGoPackage(ctx, name)
	if err != nil || max(found, ofPackage) != noSign || !inFolder(name, "internal") {
		return max(found, ofPackage), err
	}
	// Nobody else can import an internal package, so its use is sign enough.
	serves, err := t.servesOtherPackagesTests(ctx, name)
	if serves {
		return weakSign, err
	}
	return noSign, err
}

var (
	strongWords = strings.Fields(`testing testutil testutils testhelper testhelpers testsupport testlib testkit testenv testtools
		testcase testcases testfixtures testsetup`)
	weakWords = strings.Fields(`test tests spec specs e2e helper helpers support assert asserts assertion assertions expect expected
		expectations matcher matchers fixture fixtures mock mocks fake fakes stub stubs factories harness golden goldens snapshot
		snapshots cases`)
	wordInName = text.Pattern(`[A-Z]?[a-z0-9]+|[A-Z]+`)
)

// signOfPath looks at the words of a file's name and of its folders.
func signOfPath(name string) sign {
	found := noSign
	for part := range strings.SplitSeq(withoutExtension(name), "/") {
		found = max(found, signOfName(part))
	}
	return found
}

func signOfName(name string) sign {
	words := wordInName().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	joined := strings.Join(words, "")
	switch {
	case slices.Contains(strongWords, joined) || joined == "setuptests":
		return strongSign
	case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(weakWords, word) }):
		return weakSign
	}
	return noSign
}

var (
	goFramework = text.Pattern(`(?m)^\s*(import\s*\(?\s*)?([\w.]+\s+)?"(testing|net/http/httptest|gotest\.tools[^"]*|` +
		`[^"]*/(testify|gomega|ginkgo|quicktest|gomock)\b[^"]*)"|;\s*"testing"`)
	scriptFramework = text.Pattern(`(from|import|require)\s*\(?\s*['"](node:test|bun:test|vitest|@jest/[\w-]+|jest|mocha|chai|ava|tape?|uvu|` +
		`sinon|expect|should|supertest|nock|@testing-library/[\w-]+|@playwright/test|@vue/test-utils)(/[\w/-]+)?['"]|` +
		`\bexpect\(.*\)\.(to|not)|\bexpect\.extend\(|\b(jest|vi)\.(fn|mock|spyOn)\(`)
	pythonFramework = text.Pattern(`(?m)^\s*(from|import)\s+(pytest|_pytest|unittest|hypothesis|mock|nose2?|hamcrest|assertpy|django\.test)\b`)
	otherFramework  = text.Pattern(`org\.junit|org\.assertj|org\.testng|RSpec\.|require ['"](rspec|minitest)|PHPUnit\\|` +
		`[<"](gtest|catch2)/|using (Xunit|NUnit)`)
	assertions = text.Pattern(`['"](node:)?assert(/strict)?['"]|\bAssertionError\b|` +
		`\b(def|func|function|const)\s+_?([aA]ssert|[eE]xpect)([A-Z_(]|\s)|\bdef\s+(check|verify)\w*\(.*\n\s+assert\b`)
	// A module that compares and returns nothing is of no use but to fail a test.
	comparison   = text.Pattern(`(?m)(^|:)\s+assert\b|(?i:\b(throw|raise)\b.*\b(expected|want(ed)?|got)\b)`)
	returnsValue = text.Pattern(`\b(return|yield)[ \t]+[^;\s}]`)
)

// signOfSource looks for the import of a test framework, and for assertions.
func signOfSource(name, content string) sign {
	framework := otherFramework
	switch familyOf(name) {
	case golang:
		framework = goFramework
	case script:
		framework = scriptFramework
	case python:
		framework = pythonFramework
	}
	switch {
	case framework().MatchString(content):
		return strongSign
	case assertions().MatchString(content), comparison().MatchString(content) && !returnsValue().MatchString(content):
		return weakSign
	}
	return noSign
}

// signOfGoPackage gives a file the sign of the rest of its package, since a package is imported whole.
func (t *tree) signOfGoPackage(ctx context.Context, name string) (sign, error) {
	files := t.goPackageOf(name)
	if t.hasOwnTest(name) && !strings.HasSuffix(path.Dir(name), "test") {
		return noSign, nil
	}
	for _, file := range files {
		if t.belongsToTests(file) {
			continue
		}
		content, err := t.read(ctx, file)
		if err != nil {
			return noSign, err
		}
		if goFramework().MatchString(content) {
			return strongSign, nil
		}
	}
	return noSign, nil
}
