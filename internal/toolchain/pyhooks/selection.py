"""Narrows a run to the files and names that zl asks for. The runner's own rules still decide what is a test."""

import os

FILES = "ZL_TEST_FILES"
NAMES = "ZL_TEST_NAMES"


def requested():
    """Returns None if all tests are to run."""
    if not os.environ.get(FILES):
        return None
    return Selection(os.environ[FILES].splitlines(), os.environ.get(NAMES, "").splitlines())


def hide_from_children():
    os.environ.pop(FILES, None)
    os.environ.pop(NAMES, None)


class Selection:
    def __init__(self, files, names):
        root = os.environ.get("ZL_ROOT", "")
        self.files = {os.path.realpath(os.path.join(root, name)) for name in files}
        self.names = set(names)

    def has_file(self, path):
        return os.path.realpath(str(path)) in self.files

    def has_name(self, name):
        return not self.names or name.partition("[")[0] in self.names
