"""Watches unittest's outermost program or suite, whichever runner and result class the project uses."""

import os
import sys

NO_TESTS_RAN = 5


def attach(unittest):
    if hasattr(unittest, "TestProgram"):  # a project's own module may have the name
        Watcher(unittest).wrap()


class Watcher:
    def __init__(self, unittest):
        self.unittest = unittest
        self.in_program = False
        self.in_suite = False
        self.log = None
        self.selected = None
        self.loaded = False
        self.ran = False
        self.problem = ""

    def wrap(self):
        wrap(self.unittest.TestProgram, "__init__", self.run_program)
        wrap(self.unittest.TestProgram, "runTests", self.run_loaded_tests)
        wrap(self.unittest.TestSuite, "run", self.run_suite)
        wrap(self.unittest.TestLoader, "_match_path", self.match_path)
        wrap(self.unittest.TestLoader, "getTestCaseNames", self.list_names)

    def run_program(self, original, *args, **options):
        if self.in_program or self.in_suite:
            return original(*args, **options)
        # Most programs that import unittest run no tests, so the rest is loaded only now.
        from . import journal, selection

        self.in_program = True
        self.loaded = False
        self.ran = False
        self.problem = ""
        self.log = journal.begin()
        self.selected = selection.requested() if self.log or not os.environ.get(journal.IN_RUNNER) else None
        if self.selected:
            selection.hide_from_children()
        try:
            return original(*args, **options)
        except SystemExit as ending:
            if self.selected and ending.code == NO_TESTS_RAN:
                sys.exit(0)  # the selected tests may belong to another call
            raise
        finally:
            self.end_program()

    def end_program(self):
        log = self.log
        self.in_program = False
        self.selected = None
        self.log = None
        if not log:
            return
        if self.ran:
            log.end(self.problem)
        elif self.loaded or "-h" in sys.argv or "--help" in sys.argv:
            log.discard()  # the project's runner has its own way to run a suite
        else:
            log.end("unittest ended while it loaded the tests")

    def run_loaded_tests(self, original, program):
        self.loaded = True
        return original(program)

    def match_path(self, original, loader, name, path, pattern):
        wanted = self.in_suite or not self.selected or self.selected.has_file(path)
        return wanted and original(loader, name, path, pattern)

    def list_names(self, original, *args, **options):
        names = original(*args, **options)
        if self.in_suite or not self.selected:
            return names
        return [name for name in names if self.selected.has_name(name)]

    def run_suite(self, original, suite, result, *args, **options):
        if self.in_suite:
            return original(suite, result, *args, **options)
        from . import journal, unittest_recorder

        log = self.log if self.in_program else journal.begin()
        if not log:
            return original(suite, result, *args, **options)
        self.in_suite = True
        self.ran = True
        recorder = unittest_recorder.Recorder(log, suite, result)
        try:
            return original(suite, result, *args, **options)
        finally:
            self.in_suite = False
            problem = recorder.finish()
            if self.in_program:
                self.problem = self.problem or problem
            else:
                log.end(problem)


def wrap(owner, name, wrapper):
    original = getattr(owner, name)

    def method(*args, **options):
        return wrapper(original, *args, **options)

    method.__name__ = name
    method.__module__ = original.__module__
    method.__doc__ = original.__doc__
    method.__wrapped__ = original
    setattr(owner, name, method)
