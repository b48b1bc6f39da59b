"""`python -m verify.checker FILE…`. A copy of this folder runs as `python -m FOLDER` or `python FOLDER`."""

import importlib
import importlib.util
import sys
from pathlib import Path


def import_own_folder() -> str:
    """`python FOLDER` runs this file outside any package, so the folder is imported by its path. Gives its name."""
    name = "certificate_checker"
    spec = importlib.util.spec_from_file_location(name, Path(__file__).with_name("__init__.py"))
    sys.modules[name] = importlib.util.module_from_spec(spec)  # type: ignore[arg-type]
    spec.loader.exec_module(sys.modules[name])  # type: ignore[union-attr]
    return name


if __name__ == "__main__":
    package = __package__ or import_own_folder()
    sys.exit(importlib.import_module(".cli", package).main(sys.argv[1:]))
