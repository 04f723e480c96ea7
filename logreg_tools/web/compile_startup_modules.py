"""Replace the modules that a first check imports with bytecode.

Bytecode is specific to the Python version, so this script runs in Pyodide, under Node.js. Its
working directory has one subdirectory per archive. Other modules stay as source, which is smaller.
"""

import importlib
import os
import sys

STARTUP_MODULES = [
    *["numpy", "numpy.random", "numpy.typing", "chardet", "contourpy", "python_calamine"],
    *["copy", "csv", "dataclasses", "json", "pathlib", "random", "traceback", "zipfile"],
    *["decimal", "difflib", "html", "importlib.resources", "statistics"],
]
STDLIB = "lib/python{}.{}".format(*sys.version_info)


def compile_startup_modules() -> None:
    archive_directories = sorted(map(os.path.abspath, os.listdir()))
    sys.dont_write_bytecode = True
    sys.path += [f"{directory}/{STDLIB}/site-packages" for directory in archive_directories]
    for name in STARTUP_MODULES:
        importlib.import_module(name)
    modules = set(sys.modules)

    import py_compile  # after the copy, so that it is not counted as a start-up module

    for directory in archive_directories:
        for parent, _, filenames in sorted(os.walk(directory)):
            for path in sorted(f"{parent}/{name}" for name in filenames if name.endswith(".py")):
                page_path = path.removeprefix(directory)
                name = page_path.removeprefix(f"/{STDLIB}/").removeprefix("site-packages/")
                name = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                # A codec's source is mostly comments, so its bytecode is smaller.
                if name in modules or name.startswith("encodings."):
                    py_compile.compile(
                        path,
                        cfile=f"{path}c",
                        dfile=page_path,
                        doraise=True,
                        optimize=0 if "site-packages" in path else 2,  # 2 removes docstrings
                        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
                    )
                    os.remove(path)


if __name__ == "__main__":
    compile_startup_modules()
