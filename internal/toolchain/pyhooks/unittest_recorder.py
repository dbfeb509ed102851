"""Copies what a unittest result is told into the journal."""

import inspect
import os
import sys
import traceback
import unittest

from . import enter_test_file, journal

LOADER_PREFIX = "unittest.loader."


class Recorder:
    def __init__(self, log, suite, result):
        self.log = log
        self.result = result
        self.start_dir = os.getcwd()
        self.results = {}
        self.fixture_failed = False
        # Tests are described before any runs, since one may replace the functions that this needs.
        self.tests = {test.id(): self.describe(test) for test in each_test(suite)}
        self.due = set(self.tests)
        self.listeners = {
            "startTest": self.start,
            "stopTest": self.stop,
            "addSuccess": lambda test: self.add(test, "passed"),
            "addSkip": lambda test, reason: self.skip(test),
            "addExpectedFailure": lambda test, error: self.add(test, "skipped"),
            "addUnexpectedSuccess": lambda test: self.add(test, "failed", "the test passed, but is expected to fail"),
            "addFailure": self.fail,
            "addError": self.fail,
            "addSubTest": self.add_subtest,
        }
        for name, listener in self.listeners.items():
            self.listen(name, listener)

    def listen(self, name, listener):
        original = getattr(self.result, name, None)
        if original is None:
            return

        def method(*args, **options):
            listener(*args, *options.values())
            return original(*args, **options)

        setattr(self.result, name, method)

    def start(self, test):
        self.results[test.id()] = journal.Result()
        self.log.write("start", **self.description(test))
        enter_test_file(self.description(test).get("file", ""))

    def stop(self, test):
        self.due.discard(test.id())
        result = self.results.pop(test.id(), None)
        # A test without an outcome was interrupted, and stays unfinished.
        if result and result.outcome:
            self.log.write("result", unloaded=is_unloaded(test, result), **self.description(test), **result.fields())

    def add(self, test, outcome, message="", missing_in=""):
        self.results.setdefault(test.id(), journal.Result()).add(outcome, message, missing_in)

    def skip(self, test):
        if hasattr(test, "test_case"):
            self.add(test.test_case, "passed")  # only one of its subtests is skipped
        elif isinstance(test, unittest.TestCase):
            self.add(test, "skipped")

    def fail(self, test, error, heading=""):
        message = heading + format_error(error)
        missing_in = journal.file_that_misses_a_name(error[1], error[2])
        if isinstance(test, unittest.TestCase):
            self.add(test, "failed", message, missing_in)
            return
        # The fixture of a class or a module failed.
        self.fixture_failed = self.fixture_failed or test.id().startswith("setUp")
        self.log.write("result", key=test.id(), name=test.id(), outcome="failed", message=message, missingIn=missing_in)

    def add_subtest(self, test, subtest, error):
        if error is not None:
            self.fail(test, error, str(subtest) + "\n")

    def finish(self):
        """Returns why the run is incomplete, or ""."""
        for name in self.listeners:
            vars(self.result).pop(name, None)
        interrupted = sys.exc_info()[0] is not None
        if self.due and (interrupted or self.fixture_failed or getattr(self.result, "shouldStop", False)):
            return "unittest did not run %d of its %d tests" % (len(self.due), len(self.tests))
        for key in sorted(self.due):  # the fixture of their class or module skipped them
            self.log.write("result", outcome="skipped", **self.tests[key])
        return ""

    def description(self, test):
        return self.tests.get(test.id()) or self.describe(test)

    def describe(self, test):
        key = test.id()
        if key.startswith(LOADER_PREFIX):
            module = test._testMethodName
            return {"key": key, "name": module, "file": self.find_module(module)}
        file, line = locate(test)
        owner, _, name = key.rpartition(".")
        if owner.partition(".")[0] == "__main__":
            owner = os.path.splitext(os.path.basename(file))[0] + owner[len("__main__") :]
        file = journal.in_project(file, self.start_dir)
        return {"key": key, "id": owner + "." + name if owner else name, "name": name, "file": file, "line": line}

    def find_module(self, module):
        name = module.replace(".", os.sep) + ".py"
        paths = [os.path.join(self.start_dir, folder, name) for folder in sys.path]
        return journal.in_project(next(filter(os.path.isfile, paths), name), self.start_dir)


def each_test(suite):
    for test in getattr(suite, "_tests", ()):
        if isinstance(test, unittest.TestCase):
            yield test
        else:
            yield from each_test(test)


def is_unloaded(test, result):
    return result.outcome == "failed" and test.id().startswith(LOADER_PREFIX)


def locate(test):
    doctest = getattr(test, "_dt_test", None)
    if doctest is not None:
        return doctest.filename or "", (doctest.lineno or 0) + 1
    method = getattr(type(test), getattr(test, "_testMethodName", ""), None)
    try:
        code = inspect.unwrap(method).__code__
    except (AttributeError, ValueError):
        return "", 0
    return code.co_filename, code.co_firstlineno


def format_error(error):
    """Puts the exception first, since a long message is cut at its end, and leaves out unittest's own frames."""
    frames = [(frame, line) for frame, line in traceback.walk_tb(error[2]) if "__unittest" not in frame.f_globals]
    lines = traceback.format_exception_only(error[0], error[1]) + traceback.StackSummary.extract(frames).format()
    return "".join(lines)[: journal.MAX_MESSAGE]
