"""Python loads this file at its start, because zl puts its folder on PYTHONPATH."""


def _start():
    import os
    import sys

    if sys.version_info >= (3, 6):
        import zl_hooks

        zl_hooks.install()

    # The program gets the path and the sitecustomize that it would have had without zl.
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]
    own_module = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize  # noqa: F401
    except ImportError as error:
        sys.modules["sitecustomize"] = own_module
        if "sitecustomize" not in str(error):
            raise


_start()
