"""Attaches to pytest, unittest, doctest and tox when they are imported, and imports none of them itself."""

import os
import sys

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def install():
    from . import bytecode

    bytecode.prefer_installed()
    sys.meta_path.insert(0, ImportWatcher())
    reports = os.environ.get("ZL_PYTHON_REPORTS")
    if reports and os.path.exists(os.path.join(reports, "coverage.json")):
        from . import probes

        probes.install(reports)


def enter_test_file(name):
    probes = sys.modules.get(__name__ + ".probes")
    if probes:
        probes.enter(name)


def attach_to_pytest(module):
    from . import for_pytest

    for_pytest.attach(module)


def attach_to_unittest(module):
    from . import for_unittest

    for_unittest.attach(module)


def attach_to_doctest(module):
    from . import for_doctest

    for_doctest.attach(module)


def keep_hooks_in_children(_module):
    """tox and nox give their commands an environment of their own, which would lack PYTHONPATH."""
    import subprocess

    start = subprocess.Popen.__init__

    def start_with_hooks(self, *args, **options):
        if options.get("env") is not None:
            env = dict(options["env"])
            env.update((name, value) for name, value in os.environ.items() if name.startswith("ZL_"))
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [FOLDER, env.get("PYTHONPATH")]))
            options["env"] = env
        start(self, *args, **options)

    subprocess.Popen.__init__ = start_with_hooks


WATCHED = {
    "_pytest.config": attach_to_pytest,
    "unittest": attach_to_unittest,
    "doctest": attach_to_doctest,
    "tox.run": keep_hooks_in_children,
    "nox.command": keep_hooks_in_children,
}


class ImportWatcher:
    """Lets the other finders find a watched module, and attaches to it once it has been executed."""

    def find_spec(self, name, path=None, target=None):
        if name not in WATCHED:
            return None
        for finder in sys.meta_path:
            if finder is self or not hasattr(finder, "find_spec"):
                continue
            spec = finder.find_spec(name, path, target)
            if spec is None:
                continue
            if hasattr(spec.loader, "exec_module"):
                spec.loader = AttachingLoader(spec.loader, WATCHED[name])
            return spec
        return None

    def invalidate_caches(self):
        pass


class AttachingLoader:
    def __init__(self, loader, attach):
        self.loader = loader
        self.attach = attach

    def __getattr__(self, name):
        return getattr(self.loader, name)

    def get_code(self, name):
        """python -m asks for a module's code, and does not import it."""
        code = self.loader.get_code(name)
        if name != "doctest" or "DocTestRunner" not in code.co_names:
            return code
        from . import for_doctest

        return compile(for_doctest.MAIN, code.co_filename, "exec")

    def exec_module(self, module):
        module.__loader__ = self.loader
        module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.attach(module)
