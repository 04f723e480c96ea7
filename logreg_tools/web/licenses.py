"""The licences of the third-party software that the site serves."""

import sys
import sysconfig
import zipfile
from pathlib import Path

from logreg_tools.web import downloads

NOT_SERVED = ("esbuild/", "ws/", "@types/")


def collect_licenses() -> bytes:
    """NOTICE.txt, then the licence files of Python, of each wheel and of each npm package."""
    licenses = {}
    for directory in (sys.base_prefix, sysconfig.get_path("stdlib")):  # Windows, then the rest
        if (path := Path(directory, "LICENSE.txt")).is_file():
            licenses["Python"] = path.read_bytes()
    for wheel in sorted(downloads.download_wheels().glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if ".dist-info/licenses/" in name]
            licenses |= {name: archive.read(name) for name in names}
    node_modules = downloads.install_node_modules()
    for path in sorted([*node_modules.glob("*/LICENSE*"), *node_modules.glob("@*/*/LICENSE*")]):
        name = path.relative_to(node_modules).as_posix()
        if not name.startswith(NOT_SERVED):
            licenses[name] = path.read_bytes()
    sections = [f"\n\n===== {name} =====\n\n".encode() + text for name, text in licenses.items()]
    return (downloads.WEB_DIRECTORY / "NOTICE.txt").read_bytes() + b"".join(sections)
