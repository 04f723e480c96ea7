"""Pack the page's Python. Each archive is a gzipped tar file, in base64, inside a script."""

import base64
import gzip
import io
import json
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from logreg_tools.files import write_file_atomically
from logreg_tools.web import downloads
from logreg_tools.web.cache import ensure_cached, read_directory

STDLIB = f"lib/python{downloads.PYTHON_VERSION}"
NODE_SCRIPT = downloads.WEB_DIRECTORY / "run-python.mjs"
COMPILE_SCRIPT = Path(__file__).with_name("compile_startup_modules.py")

EXCLUDED_STDLIB = [
    # Networking, mail, terminals and other processes.
    *["email/[!_]*", "email/_[!_]*"],  # numpy.testing needs only the package itself
    *["http/*", "multiprocessing/*", "wsgiref/*", "xml/*", "xmlrpc/*", "ftplib.py"],
    *["imaplib.py", "mailbox.py", "poplib.py", "smtplib.py", "socketserver.py", "pty.py", "tty.py"],
    *["logging/config.py", "logging/handlers.py", "urllib/request.py"],
    *["_pyrepl/*console*", "_pyrepl/*reader*", "_pyrepl/*queue*", "_pyrepl/terminfo.py"],
    # Command-line tools.
    *["compileall.py", "modulefinder.py", "optparse.py", "pickletools.py", "zipapp.py"],
    # Modules that are built into the interpreter.
    *["_collections_abc.py", "_pydatetime.py", "_pyio.py", "codecs.py", "ntpath.py", "os.py"],
    *["importlib/_bootstrap*", "posixpath.py", "site.py", "zipimport.py"],
]
EXCLUDED_FROM_WHEELS = [
    *["*.dist-info/*", "*.pyi", "*/tests/*", "*_tests.*.so", "*/_simd.*.so", "*/lapack_lite.*.so"],
    # Needed only to compile against NumPy.
    *["*.a", "*.pxd", "*/include/*", "*/f2py/*", "*/_examples/*"],
]


def pack_archive(files: Mapping[str, bytes]) -> bytes:
    """Equal `files` give equal bytes. web/src/python/archives.ts reads this format."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    encoded = base64.b64encode(gzip.compress(buffer.getvalue(), compresslevel=9, mtime=0))
    return b'document.currentScript.archive="%s";\n' % encoded


def build_runtime_archives() -> dict[str, bytes]:
    """The interpreter, the standard library and each wheel, by archive name."""
    inputs = [downloads.PACKAGE_LOCK, downloads.WHEEL_PINS, NODE_SCRIPT, COMPILE_SCRIPT]
    contents = [path.read_bytes() for path in [*inputs, Path(__file__)]]
    return read_directory(ensure_cached("runtime", contents, _write_runtime_archives))


def _write_runtime_archives(output_directory: Path) -> None:
    pyodide_directory = downloads.install_node_modules() / "pyodide"
    wheels = sorted(downloads.download_wheels().glob("*.whl"))
    with tempfile.TemporaryDirectory() as temporary_directory:
        staging = Path(temporary_directory)
        _extract_zip(
            pyodide_directory / "python_stdlib.zip", staging / "stdlib" / STDLIB, EXCLUDED_STDLIB
        )
        for wheel in wheels:
            name = wheel.name.split("-")[0].replace("_", "-")
            _extract_zip(wheel, staging / name / STDLIB / "site-packages", EXCLUDED_FROM_WHEELS)
        _compile_in_pyodide(pyodide_directory, staging)
        archives = {directory.name: read_directory(directory) for directory in staging.iterdir()}
    archives["interpreter"] = _read_interpreter(pyodide_directory)
    for name, files in archives.items():
        write_file_atomically(output_directory / name, pack_archive(files))


def _extract_zip(path: Path, output_directory: Path, excluded: list[str]) -> None:
    with zipfile.ZipFile(path) as archive:
        names = [
            name
            for name in archive.namelist()
            if not any(fnmatchcase(name, pattern) for pattern in excluded)
        ]
        archive.extractall(output_directory, names)


def _compile_in_pyodide(pyodide_directory: Path, staging: Path) -> None:
    node = downloads.find_node_program("node")
    command = [node, str(NODE_SCRIPT), str(pyodide_directory), str(COMPILE_SCRIPT), str(staging)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        cause = downloads.summarize_failure(result)
        raise downloads.WebAssetsError(f"{node} could not run Pyodide ({cause}). Use Node.js 26.")


def _read_interpreter(pyodide_directory: Path) -> dict[str, bytes]:
    names = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
    files = {name: (pyodide_directory / name).read_bytes() for name in names}
    # With no packages listed, Pyodide never suggests or attempts a download.
    lock = json.loads((pyodide_directory / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    return files | {"pyodide-lock.json": json.dumps(lock).encode()}
