"""Watches doctests that run by themselves. Under pytest and unittest, those runners report them."""

import os
import sys

from .for_unittest import wrap

# python -m doctest would execute a copy of the module that nothing can attach to.
MAIN = "import doctest, sys\nsys.exit(doctest._test())\n"


def attach(doctest):
    if hasattr(doctest, "DocTestRunner"):  # a project's own module may have the name
        Watcher(doctest).wrap()


class Watcher:
    def __init__(self, doctest):
        self.doctest = doctest
        self.log = None
        self.files_tested = 0

    def wrap(self):
        wrap(self.doctest, "_test", self.run_program)
        wrap(self.doctest, "testmod", self.run_file)
        wrap(self.doctest, "testfile", self.run_file)
        wrap(self.doctest.DocTestRunner, "run", self.run_docstring)

    def run_program(self, original):
        values = {index + 1 for index, word in enumerate(sys.argv) if word in ("-o", "--option")}
        files = [word for index, word in enumerate(sys.argv) if index and index not in values and not word.startswith("-")]
        return self.record(original, len(files)) if files else original()

    def run_file(self, original, *args, **options):
        results = self.record(lambda: original(*args, **options), 0)
        self.files_tested += 1
        return results

    def record(self, run, files_due):
        from . import journal

        log = journal.begin()
        if not log:
            return run()
        self.log = log
        self.files_tested = 0
        problem = "doctest ended early"
        try:
            results = run()
            not_run = files_due - self.files_tested
            problem = "doctest did not run %d of its %d files" % (not_run, files_due) if not_run > 0 else ""
            return results
        finally:
            self.log = None
            log.end(problem)

    def run_docstring(self, original, runner, test, compileflags=None, out=None, clear_globs=True):
        log = self.log
        if not log or not test.examples:
            return original(runner, test, compileflags, out, clear_globs)
        from . import journal

        described = {"key": test.name, "id": test.name, "name": test.name.rpartition(".")[2], "line": (test.lineno or 0) + 1}
        described["file"] = journal.in_project(test.filename or "")
        if test.name.partition(".")[0] == "__main__":
            described["id"] = os.path.splitext(os.path.basename(described["file"]))[0] + test.name[len("__main__") :]
        elif not described["file"].endswith(".py"):
            described.update(id=described["file"], name=test.name)
        log.write("start", **described)

        show = out or sys.stdout.write
        failures = []

        def keep_failure(text):
            failures.append(text)
            show(text)

        self.log = None  # what an example runs is no test of this run
        try:
            results = original(runner, test, compileflags, keep_failure, clear_globs)
        finally:
            self.log = log
        result = journal.Result()
        result.add(outcome_of(results), "".join(text for text in failures if text.startswith("*")).lstrip("*\n"))
        log.write("result", **described, **result.fields())
        return results


def outcome_of(results):
    if results.failed:
        return "failed"
    return "passed" if results.attempted > getattr(results, "skipped", 0) else "skipped"
