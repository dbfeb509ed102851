"""Writes what one call of a runner does, a line at a time, so that a hang or an exit loses nothing."""

import io
import os
import re
import sys
import time
from json import dumps

IN_RUNNER = "ZL_IN_RUNNER"
REPORTS = "ZL_PYTHON_REPORTS"
MAX_MESSAGE = 8000
RANKS = {"passed": 0, "skipped": 1, "failed": 2}

# Tests may replace the functions of os, and change the environment.
_process_id = os.getpid
_environment = os.environ
_open_journals = []
_roots = [os.path.join(resolve(os.environ.get("ZL_ROOT", ".")), "") for resolve in (os.path.abspath, os.path.realpath)]


def is_wanted():
    """Is false for a runner that a test has started, and if zl asks for no report."""
    return bool(_environment.get(REPORTS)) and not _open_journals and not _environment.get(IN_RUNNER)


def begin():
    """Returns None if no journal is wanted."""
    if not is_wanted():
        return None
    folder = _environment[REPORTS]
    try:
        return Journal(os.path.join(folder, "%020d-%d.jsonl" % (time.time() * 1e6, _process_id())))
    except OSError:
        return None  # the run has ended, or this process may not write there


def in_project(path, start=""):
    """Returns a path relative to the project if it lies there, and otherwise whole."""
    if not path:
        return ""
    whole = os.path.normpath(os.path.join(start or os.getcwd(), path))
    for root in _roots:
        if whole.startswith(root):
            whole = whole[len(root) :]
            break
    return whole.replace(os.sep, "/")


class Journal:
    def __init__(self, path):
        self.path = path
        self.file = io.FileIO(path, "a")
        self.owner = _process_id()
        _open_journals.append(self)
        _environment[IN_RUNNER] = "1"

    def write(self, event, **fields):
        if _process_id() == self.owner and not self.file.closed:
            self.file.write(dumps(dict(fields, event=event)).encode() + b"\n")

    def end(self, problem=""):
        self.write("end", problem=problem)
        self.close()

    def discard(self):
        self.close()
        os.remove(self.path)

    def close(self):
        self.file.close()
        _open_journals.remove(self)
        _environment.pop(IN_RUNNER, None)


class Result:
    """The worst of a test's outcomes, with the first failure's message."""

    def __init__(self):
        self.outcome = None
        self.message = ""
        self.missing_in = ""

    def add(self, outcome, message="", missing_in=""):
        if self.outcome == "failed" and outcome == "failed" and not missing_in:
            self.missing_in = ""
        if RANKS[outcome] > RANKS.get(self.outcome, -1):
            self.outcome = outcome
            self.message = message[:MAX_MESSAGE]
            self.missing_in = missing_in

    def fields(self):
        return {"outcome": self.outcome or "skipped", "message": self.message, "missingIn": self.missing_in}


def file_that_misses_a_name(error, trace):
    """Returns the file that used a name, attribute, keyword or module which does not exist, or ""."""
    if not is_missing_name(error):
        return ""
    library = os.path.dirname(os.__file__) + os.sep
    found = ""
    while trace is not None:
        name = trace.tb_frame.f_code.co_filename
        if not name.startswith((library, "<")) and not re.search(r"(site|dist)-packages", name):
            found = name
        trace = trace.tb_next
    return found


def is_missing_name(error):
    if isinstance(error, UnboundLocalError):
        return False
    if isinstance(error, (ImportError, NameError)):
        return True
    if isinstance(error, TypeError):
        return "unexpected keyword argument" in str(error)
    if not isinstance(error, AttributeError):
        return False
    # None or a string in the place of an object is a wrong result, and no missing name.
    owner = re.match(r"'(\w+)' object has no attribute", str(error))
    if owner:
        return owner.group(1) != "NoneType" and not hasattr(sys.modules["builtins"], owner.group(1))
    return bool(re.search(r"has no attribute|does not have the attribute", str(error)))
