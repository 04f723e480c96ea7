"""The notebooks in the built site, for downloads, Colab and a JupyterHub."""

import io
import zipfile
from pathlib import Path

from logreg_tools import hosts
from logreg_tools.files import write_files
from logreg_tools.notebooks.chapter import build_chapter_notebooks
from logreg_tools.notebooks.export import build_notebook_files


def publish_notebooks(site_directory: Path) -> None:
    """Write `notebooks/` and `notebooks.zip`, and `colab/` if the book has a repository."""
    files = build_notebook_files()
    (site_directory / "notebooks.zip").write_bytes(build_zip(files, "logreg-notebooks"))
    write_files(site_directory / "notebooks", files, prune=lambda name: True)
    if hosts.get_repository():
        colab_files = build_chapter_notebooks(is_colab=True)
        write_files(site_directory / "colab", colab_files, prune=lambda name: True)


def build_zip(files: dict[str, bytes], root_directory: str) -> bytes:
    """Return a zip of `files` under `root_directory`. It has no dates, so it is reproducible."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{root_directory}/{name}")
            entry.external_attr = 0o100644 << 16  # a regular file that its owner may edit
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
