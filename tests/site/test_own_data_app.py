"""Chapter 16's app, in a real browser."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

CHAPTER = "book/16-your-data.html"
FILES = Path(__file__).parents[1] / "datasets" / "files"
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
DROP_FILE = """(element, [name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    element.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
STORED_DATA = """async () => JSON.stringify([
    {...localStorage}, {...sessionStorage}, document.cookie, location.href,
    await indexedDB.databases(), await caches.keys(),
])"""


def wait_until_idle(app):
    expect(app).not_to_contain_class("busy", timeout=120_000)


def download_rows(app, filename):
    with app.page.expect_download() as download:
        app.get_by_role("button", name=f"Download {filename}").click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def find_violations(page):
    options = {"runOnly": WCAG, "resultTypes": ["violations"]}
    violations = Axe().run(page, ".own-data", options).response["violations"]
    return [(rule["id"], node["html"][:150]) for rule in violations for node in rule["nodes"]]


def test_the_file_never_leaves_the_browser(visit, served):
    page = visit(CHAPTER, served)
    app, requests = page.locator(".own-data"), []
    page.wait_for_load_state("networkidle")
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert page.workers == []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: requests.append(socket))
    stored = page.evaluate(STORED_DATA)

    # Saved as a German Excel would, with names that are also HTML and a formula.
    frame = pd.read_csv(FILES / "travel_train.csv")
    names = {"age": "<b>Größe</b>", "travel": "=secret", "late": "verspätet"}
    content = frame.rename(columns=names).to_csv(sep=";", decimal=",", index=False).encode("cp1252")
    app.locator(".dropzone").evaluate(DROP_FILE, ["secret.csv", list(content)])
    wait_until_idle(app)
    expect(app.get_by_text("Choose the outcome")).to_be_visible()
    downloads = [request.url for request in requests if request.url.startswith("http")]
    assert downloads and not set(downloads) & set(loaded)  # Python came only now
    assert all(url.startswith(f"{served}/_static/") and "secret" not in url for url in downloads)
    assert all(request.method == "GET" and not request.post_data for request in requests)

    requests.clear()
    app.get_by_label("Outcome", exact=True).select_option("verspätet")
    app.get_by_label("Baseline of =secret").select_option("car")
    expect(app.locator("table.odds")).to_contain_text("=secret = bus")
    expect(app.locator("table.odds tbody th").first).to_have_text("<b>Größe</b>")
    expected = smf.logit("late ~ C(travel, Treatment('car')) + age", frame).fit(disp=False).params
    rows = download_rows(app, "odds-ratios.csv")
    assert rows[1]["feature"] == "'=secret = bus"
    assert [float(row["weight"]) for row in rows] == pytest.approx(
        expected.iloc[[3, 1, 2, 0]].tolist()
    )

    new_rows = "<b>Größe</b>,=secret\n50,train\n50,@walk\n".encode()
    app.locator("[data-part=scorer]").evaluate(DROP_FILE, ["new.csv", list(new_rows)])
    expect(app.get_by_text("Scored 1 of 2 rows")).to_contain_text("'@walk'")
    rows = download_rows(app, "predictions.csv")
    assert float(rows[0]["probability of 1"]) == pytest.approx(0.82, abs=0.005)
    assert rows[1]["'=secret"] == "'@walk"
    assert [request.url for request in requests if not request.url.startswith("blob:")] == []
    assert page.evaluate(STORED_DATA) == stored

    app.get_by_label("Your file", exact=True).set_input_files(FILES / "region_na.csv")
    app.get_by_label("Use y as").select_option("outcome")
    expect(app.locator("[data-part=questions]")).to_contain_text("'NA'")
    assert find_violations(page) == []
    app.get_by_role("button", name="Try the penguins").click()
    expect(app.locator("table.odds")).to_contain_text("5.068")
    app.locator("summary").click()
    assert find_violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 640})
    assert find_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_works_offline_and_from_the_keyboard(visit):
    page = visit(CHAPTER, offline=True)
    app = page.locator(".own-data")
    app.get_by_role("button", name="Paste cells").press("Enter")
    page.keyboard.insert_text((FILES / "missing_code.csv").read_text().replace(",", "\t"))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    wait_until_idle(app)
    app.get_by_label("Use y as").press("ArrowUp")  # from Number to Outcome
    remedy = app.get_by_role("button", name="Read '-999.0' as missing")
    expect(remedy).to_be_visible()
    expect(app.get_by_label("Use y as")).to_be_focused()
    remedy.press("Enter")
    expect(app.locator("pre")).to_contain_text("missing={'age': ['-999.0']}")
    app.get_by_role("slider", name="Threshold").press("Home")
    expect(app.locator("[data-part=sentence]")).to_contain_text("Recall is 100%")
    expect(app.locator("table.matrix td", has_text="FN")).to_have_text("0 FN · missed")
    app.get_by_role("button", name="Undo").press("Enter")
    expect(remedy).to_be_visible()
    expect(app.locator("table.odds")).to_be_hidden()

    file_input = app.get_by_label("Your file", exact=True)
    for name, target, text in [
        ("strict_open_xml.xlsx", "lapsed", "1.126"),
        ("spaces.ods", "grew", "soil = sand"),
        ("counts.csv", "result", "seems to count"),
        ("separable.csv", "y", "penalised fit"),
    ]:
        file_input.set_input_files(FILES / name)
        app.get_by_label(f"Use {target} as").select_option("outcome")
        expect(app.get_by_text(text).first).to_be_visible()
    expect(app.get_by_text("95% interval")).to_have_count(0)
    file_input.set_input_files(
        {"name": "big.csv", "mimeType": "text/csv", "buffer": bytes(25_000_001)}
    )
    expect(app.get_by_role("alert")).to_contain_text("limit of 25 MB")
