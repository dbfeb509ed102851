"""The pytest plugins that write the journal and select tests."""

import os
import re

from . import enter_test_file, journal, selection

NO_TESTS_COLLECTED = 5
FINISHED_STATUSES = (0, 1, NO_TESTS_COLLECTED)

# These options make a run depend on an earlier one, or write the snapshots that it should compare.
UNWANTED_OPTIONS = ("lf", "stepwise", "stepwise_skip", "update_snapshots", "snapshot_update", "force_regen", "regen_all")


def attach(config_module):
    get_config = config_module.get_config

    def get_config_with_plugins(*args, **options):
        config = get_config(*args, **options)
        register_plugins(config)
        return config

    config_module.get_config = get_config_with_plugins


def register_plugins(config):
    plugins = config.pluginmanager
    plugins.register(MissingNames())
    if is_run_by_zl():
        plugins.register(WholeRun())
        plugins.register(CurrentFile())
    selected = selection.requested()
    if selected:
        modern = int(__import__("pytest").__version__.split(".")[0]) >= 7
        plugins.register(Selector(selected) if modern else OldSelector(selected))
    log = journal.begin()
    if log:
        recorder = Recorder(log)
        plugins.register(recorder)
        config.add_cleanup(recorder.finish)


def is_run_by_zl():
    """A worker of xdist reads the options anew, and is part of the run that started it."""
    in_worker = "PYTEST_XDIST_WORKER" in os.environ
    return journal.is_wanted() or in_worker and "PYTEST_CURRENT_TEST" not in os.environ


def hook(**options):
    """Does what pytest.hookimpl does, which cannot be imported while pytest itself is loading."""

    def mark(function):
        function.pytest_impl = options
        return function

    return mark


class WholeRun:
    @hook(tryfirst=True)
    def pytest_cmdline_main(self, config):
        # One file that cannot be imported must not hide the results of the others.
        config.option.continue_on_collection_errors = True
        if os.environ.get("ZL_PYTHON_STOP_AT_FAILURE") == "true":
            config.option.maxfail = 1
        for name in UNWANTED_OPTIONS:
            if getattr(config.option, name, None) is True:
                setattr(config.option, name, False)


class CurrentFile:
    @hook(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        enter_test_file(journal.in_project(str(getattr(item, "path", None) or item.fspath)))
        yield


class MissingNames:
    """Runs where the test does, which under xdist is a worker. The report carries the answer to the recorder."""

    @hook(hookwrapper=True)
    def pytest_runtest_makereport(self, call):
        made = yield
        if call.excinfo is not None and made.excinfo is None:
            made.get_result().zl_missing_in = journal.file_that_misses_a_name(call.excinfo.value, call.excinfo.tb)


class Selector:
    def __init__(self, selected):
        self.selected = selected

    @hook(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config):
        # A part of the suite would miss the coverage that the whole must reach.
        if hasattr(early_config.known_args_namespace, "no_cov"):
            early_config.known_args_namespace.no_cov = True
        yield

    @hook(tryfirst=True)
    def pytest_cmdline_main(self, config):
        config.option.warn_unused_snapshots = True  # those of the other tests are not unused

    def ignores(self, path):
        # None leaves the answer to pytest's own rules.
        unwanted = os.path.isfile(str(path)) and not self.selected.has_file(path)
        return True if unwanted and os.path.basename(str(path)) != "__init__.py" else None

    @hook(tryfirst=True)
    def pytest_ignore_collect(self, collection_path):
        return self.ignores(collection_path)

    def pytest_collection_modifyitems(self, items):
        selection.hide_from_children()
        items[:] = [item for item in items if self.wants(item)]

    def wants(self, item):
        path = getattr(item, "path", None) or item.fspath
        return self.selected.has_file(path) and self.selected.has_name(item.name)

    def pytest_sessionfinish(self, session):
        if session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0  # the selected tests may belong to another call


class OldSelector(Selector):
    @hook(tryfirst=True)
    def pytest_ignore_collect(self, path):
        return self.ignores(path)


class Names:
    """Gives a test pytest's own id, and a file that is relative to the project."""

    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        # pytest's root may lie above the project, and a copy of the project has other folders above it.
        self.root_is_outside = os.path.isabs(journal.in_project("file", self.root))

    def describe(self, node_id, location=None):
        path, separator, inside = node_id.partition("::")
        file = journal.in_project(path, self.root)
        address, bracket, parameters = inside.partition("[")
        # A test that a class inherits is defined in another file than the one that it belongs to.
        is_placed = location and location[1] is not None and journal.in_project(location[0], self.root) == file
        return {
            "key": node_id,
            "id": (file if self.root_is_outside else path) + separator + inside,
            "name": address.rpartition("::")[2] + bracket + parameters,
            "file": file,
            "line": location[1] + 1 if is_placed else 0,
        }

    def describe_suite(self, node_id):
        """A suite that has no results of its tests stands for them all, under its dotted name."""
        suite = self.describe(node_id)
        name = re.sub(r"\.py(?=::|$)", "", suite["id"]).replace("::", ".").replace("/", ".") or "pytest"
        return dict(suite, id=name, name=name)


def failure_message(report):
    text = str(report.longrepr)
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        return text
    return crash.message + "\n" + text


class Recorder:
    def __init__(self, log):
        self.log = log
        self.results = {}
        self.due = set()
        self.done = set()
        self.failures = 0
        self.asks_for_help = False
        self.session = None
        self.names = None

    @hook(tryfirst=True)
    def pytest_cmdline_main(self, config):
        questions = ("help", "version", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow")
        self.asks_for_help = any(getattr(config.option, name, None) for name in questions)
        self.names = Names(config)

    def pytest_sessionstart(self, session):
        self.session = session

    def pytest_collectstart(self, collector):
        if is_module(collector.nodeid):
            self.log.write("start", **self.names.describe_suite(collector.nodeid))

    def pytest_collectreport(self, report):
        test = self.names.describe_suite(report.nodeid)
        if report.failed:
            self.failures += 1
            message = ("collection failure\n" + str(report.longrepr))[: journal.MAX_MESSAGE]
            self.log.write("result", outcome="failed", message=message, unloaded=True, **test)
        elif report.skipped:
            self.log.write("result", outcome="skipped", **test)
        elif is_module(report.nodeid):
            self.log.write("loaded", key=report.nodeid)

    def pytest_collection_finish(self, session):
        if not session.config.option.collectonly:
            self.due.update(item.nodeid for item in session.items)

    @hook(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        self.due.update(ids)

    def pytest_runtest_logstart(self, nodeid, location):
        self.log.write("start", **self.names.describe(nodeid, location))

    def pytest_runtest_logreport(self, report):
        result = self.results.setdefault(report.nodeid, journal.Result())
        is_subtest = hasattr(report, "context")
        if report.failed:
            self.failures += 1
            result.add("failed", failure_message(report), getattr(report, "zl_missing_in", ""))
        elif report.skipped and not is_subtest:
            result.add("skipped")
        elif report.passed and report.when == "call":
            result.add("passed")
        # xdist reports the test of a crashed worker outside the usual phases.
        if report.when not in ("setup", "call"):
            del self.results[report.nodeid]
            self.done.add(report.nodeid)
            self.log.write("result", **self.names.describe(report.nodeid, report.location), **result.fields())

    def finish(self):
        if self.asks_for_help:
            self.log.discard()
        else:
            self.log.end(self.problem())

    def problem(self):
        if self.session is None:
            return "pytest ended before it looked for tests"
        not_run = len(self.due - self.done)
        if not_run:
            return "pytest stopped early, with %d of its %d tests not run" % (not_run, len(self.due))
        status = int(self.session.exitstatus)
        stopped_at_last_test = bool(self.due) and (self.session.shouldstop or self.session.shouldfail or self.reached_limit())
        if status not in FINISHED_STATUSES and not stopped_at_last_test:
            return "pytest ended with status %d" % status
        if self.session.shouldfail and not self.due:
            return "pytest stopped while it collected the tests"
        if self.session.testsfailed > self.failures:
            return "a pytest plugin failed the run"
        return ""

    def reached_limit(self):
        limit = self.session.config.option.maxfail
        return bool(limit) and self.failures >= limit


def is_module(node_id):
    return node_id.endswith(".py") and "::" not in node_id and not node_id.endswith("__init__.py")
