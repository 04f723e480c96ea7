import io

import pytest
from pypdf import PdfReader


@pytest.mark.parametrize("paper_format", ["A4", "Letter"])
def test_the_summary_prints_on_one_sheet(visit, paper_format):
    page = visit("book/summary.html")
    margins = dict.fromkeys(["top", "right", "bottom", "left"], "20mm")
    (sheet,) = PdfReader(io.BytesIO(page.pdf(format=paper_format, margin=margins))).pages
    last_word = page.locator("article li a").last.inner_text().split()[-1]
    assert last_word in sheet.extract_text()
