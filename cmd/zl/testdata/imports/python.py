"""Prints "from to" for each file of an installed package that an import statement in that package would run."""
import ast
import importlib.machinery
import importlib.util
import pathlib
import sys

root = pathlib.Path(importlib.util.find_spec(sys.argv[1]).origin).parent


def files_run_by(name):
    folders, parts = [str(root.parent)], name.split(".")
    for end in range(1, len(parts) + 1):
        spec = folders and importlib.machinery.PathFinder.find_spec(".".join(parts[:end]), folders)
        if not spec or parts[0] != root.name:
            return
        yield pathlib.Path(spec.origin).relative_to(root.parent)
        folders = spec.submodule_search_locations


for file in sorted(root.rglob("*.py")):
    relative = file.relative_to(root.parent)
    for node in ast.walk(ast.parse(file.read_bytes())):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), ".".join(relative.parts[:-1]))
            names = [module + "." + alias.name for alias in node.names]
        for name in names:
            for target in files_run_by(name):
                if target != relative:
                    print(relative, target)
