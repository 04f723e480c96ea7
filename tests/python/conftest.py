import shutil
from pathlib import Path

import pytest

from logreg_tools.web.assets import write_web_assets


@pytest.fixture(scope="session")
def page_directory(tmp_path_factory):
    """The web assets and a page that loads them, under a subpath that needs URL encoding."""
    directory = tmp_path_factory.mktemp("root") / "my book #1 é"
    write_web_assets(directory)
    shutil.copy(Path(__file__).with_name("index.html"), directory)
    return directory
