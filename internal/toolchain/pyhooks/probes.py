"""Notes which of the changed lines run, through a probe that is compiled in before each of their statements."""

import ast
import builtins
import json
import os
import re
import sys
from importlib.machinery import SourceFileLoader

from . import journal

TABLE = "__zl_ran__"
TEST_VARIABLE = "ZL_TEST_FILE"
EXCLUDED = re.compile(r"#\s*pragma:?\s*no\s*cover", re.IGNORECASE)

# Tests may replace these.
_open, _write, _close, _process_id, _dumps = os.open, os.write, os.close, os.getpid, json.dumps
_environment = os.environ
_table = None


def install(folder):
    global _table
    with open(os.path.join(folder, "coverage.json"), encoding="utf-8") as request:
        wanted = json.load(request)["lines"]
    _table = Table(folder, wanted)
    setattr(builtins, TABLE, _table)
    get_code = SourceFileLoader.get_code

    def get_code_with_probes(loader, name):
        path = loader.get_filename(name)
        return _table.compile(path) or get_code(loader, name)

    SourceFileLoader.get_code = get_code_with_probes
    follow_main_script()
    notice_other_loaders()


def enter(test_file):
    """Makes each probe report again, for another test file."""
    if _table is not None and _table.test != test_file:
        _table.test = _environment[TEST_VARIABLE] = test_file
        _table.clear()


class Table(dict):
    """A probe looks itself up here. Only the first time does that run any Python."""

    def __init__(self, folder, wanted):
        self.folder = folder
        self.wanted = wanted
        self.probed = set()
        self.test = _environment.get(TEST_VARIABLE, "")

    def __missing__(self, probe):
        self[probe] = True
        file, _, lines = probe.rpartition(":")
        self.note(file=file, ran=[int(line) for line in lines.split(",")], tests=[self.test])

    def note(self, **fields):
        # The file is not kept open, since a test may fork or close any descriptor.
        try:
            descriptor = _open("%s/%d.coverage" % (self.folder, _process_id()), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            _write(descriptor, _dumps(fields).encode() + b"\n")
            _close(descriptor)
        except OSError:
            pass  # the run has ended, or this process may not write there

    def file_of(self, path):
        """Returns the changed file that a path names, also as a copy that was installed from it."""
        name = journal.in_project(path)
        if name in self.wanted:
            return name
        _, installed, inside = name.partition("-packages/")
        for file in self.wanted if installed else ():
            if ("/" + file).endswith("/" + inside) and read(path) == read(os.path.join(_environment["ZL_ROOT"], file)):
                return file
        return None

    def place(self, file, path):
        source = read(path)
        tree = ast.parse(source, path)
        prober = Prober(file, self.wanted[file], source.decode("utf-8", "replace").split("\n"))
        prober.probe_block(tree.body)
        self.probed.add(file)
        self.note(file=file, notRun=prober.executable)
        return ast.fix_missing_locations(tree), prober

    def compile(self, path):
        """Returns None for a file without changed lines, and for one whose error Python itself should report."""
        try:
            file = self.file_of(path)
            return file and compile(self.place(file, path)[0], path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, OSError):
            return None


def read(path):
    with open(path, "rb") as file:
        return file.read()


class Prober:
    def __init__(self, file, wanted, text):
        self.file = file
        self.wanted = set(wanted)
        self.text = text
        self.executable = []
        # By the first line of a statement, for a script that is traced.
        self.probes = {}

    def probe_block(self, block):
        probed = []
        for statement in block:
            if self.is_executable(statement):
                probed += self.probe(statement, statement)
                self.probe_inside(statement)
            probed.append(statement)
        block[:] = probed

    def probe_inside(self, statement):
        for name in ("body", "orelse", "finalbody"):
            if name != "body" or not is_for_type_checkers(statement):
                self.probe_block(getattr(statement, name, []))
        for clause in getattr(statement, "handlers", []) + getattr(statement, "cases", []):
            if not EXCLUDED.search(self.text[first_line(clause) - 1]):
                probe = self.probe(clause, clause.body[0])
                self.probe_block(clause.body)
                clause.body[:0] = probe

    def is_executable(self, statement):
        is_constant = isinstance(statement, ast.Expr) and type(statement.value).__name__ in ("Constant", "Str", "Ellipsis")
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if is_constant or is_future or isinstance(statement, (ast.Global, ast.Nonlocal)):
            return False
        return not any(EXCLUDED.search(self.text[line - 1]) for line in own_lines(statement))

    def probe(self, node, place):
        lines = [line for line in own_lines(node) if line in self.wanted]
        if not lines:
            return []
        self.executable += lines
        key = "%s:%s" % (self.file, ",".join(map(str, lines)))
        self.probes.setdefault(place.lineno, []).append(key)
        probe = ast.parse("%s[%r]" % (TABLE, key)).body[0]
        for part in ast.walk(probe):
            ast.copy_location(part, place)
        return [probe]


def first_line(node):
    start = getattr(node, "pattern", node)
    return min([start.lineno] + [decorator.lineno for decorator in getattr(node, "decorator_list", [])])


def own_lines(node):
    """Returns the lines of a statement, without those of the blocks in it."""
    first = first_line(node)
    inner = getattr(node, "body", None) or getattr(node, "cases", None)
    last = first_line(inner[0]) - 1 if inner else getattr(node, "end_lineno", first)
    return range(first, max(first, last) + 1)


def is_for_type_checkers(statement):
    return isinstance(statement, ast.If) and "TYPE_CHECKING" in (getattr(statement.test, "id", ""), getattr(statement.test, "attr", ""))


def follow_main_script():
    """No loader compiles the script that Python was started with, so it is traced."""
    path = (getattr(sys, "argv", None) or [""])[0]
    try:
        file = path.endswith(".py") and _table.file_of(path)
        probes = file and _table.place(file, path)[1].probes
    except (SyntaxError, ValueError, OSError):
        return
    if not probes:
        return
    names = (path, os.path.abspath(path), os.path.join(os.getcwd(), path))

    def trace(frame, event, _argument):
        if frame.f_code.co_filename not in names:
            return None
        if event == "line":
            for key in probes.get(frame.f_lineno, ()):
                _table[key]
        return trace

    sys.settrace(trace)


def notice_other_loaders():
    """A plugin's module is compiled by pytest, and a type checker may compile others. Those have no probes."""
    import atexit

    def note_unprobed():
        for module in list(sys.modules.values()):
            path = getattr(module, "__dict__", {}).get("__file__") if type(module) is type(sys) else None
            file = journal.in_project(path) if isinstance(path, str) and os.path.isabs(path) else None
            if file in _table.wanted and file not in _table.probed:
                _table.note(file=file, problem="Python loads it through another tool's import hook")

    atexit.register(note_unprobed)
