"""Lets libraries use the bytecode that was installed with them, which zl's own cache folder would hide."""

import os
import sys


def prefer_installed():
    machinery = sys.modules.get("_frozen_importlib_external")
    locate = getattr(machinery, "cache_from_source", None)
    if locate is None or not getattr(sys, "pycache_prefix", None):
        return
    standard_library = os.path.dirname(os.__file__) + os.sep
    stat = os.stat

    def cache_from_source(path, *args, **options):
        cached = locate(path, *args, **options)
        path = os.fspath(path)
        if not path.startswith(standard_library) and "-packages" + os.sep not in path:
            return cached
        installed = os.sep.join([path.rpartition(os.sep)[0], "__pycache__", cached.rpartition(os.sep)[2]])
        try:
            stat(installed)
        except OSError:
            return cached
        return installed

    machinery.cache_from_source = cache_from_source
