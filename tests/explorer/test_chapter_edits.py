"""Makes the edits that the chapters suggest, and some that they do not, and checks the figures."""

import re

import pytest
from chapter_figures import read_cells, run_cells

from logreg_book.explorer import Explorer
from logreg_tools.source.pages import list_chapters

CHAPTERS = {path.stem[:2]: path for path in list_chapters() if path.stem[0].isdigit()}
SEPALS, PETALS = '["sepal length", "sepal width"]', '["petal length", "petal width"]'
NO_SEPALS = "^(?!.*sepal)"

# (chapter, old code, new code): (a figure, its setting, patterns that its text must match).
# A figure's text is its sentence and labels.
EXPECTED = {
    ("01", "most_hours = 40", "most_hours = 200"): (
        "far_point",
        {"keenest": 200},
        ["With 200 hours", r"\| 200 \|"],
    ),
    ("02", "factors = [0.5, 2, 4, 10]", "factors = [0.01, 2, 100]"): (
        "multiply",
        {"factor": 100, "percent": 50},
        ["from 50% to 99.0%"],
    ),
    ("03", "bands = np.arange(11, 19)", "bands = np.arange(8, 23)"): (
        "straightened",
        {},
        [r"\| 20 \|"],
    ),
    ("04", "w0, w1 = -0.75, 1.0", "w0, w1 = -3.0, 4.0"): (
        "two_stages",
        {"size": 21},
        ["score 25.00", "above the boundary"],
    ),
    ("05", SEPALS, PETALS): ("one_row", {}, ["x₁, petal length", NO_SEPALS]),
    ("06", "held_weight = -2.3", "held_weight = -8"): (
        "costs",
        {"midpoint": 52},
        ["at 75 °F, has a loss of 18.40"],
    ),
    ("07", "start = np.array([0.5, -1.0, 1.0])", "start = np.array([0.0, 1.0, 0.0])"): (
        "one_step",
        {"rate": 0},
        [r"become \(0.00, 1.00, 0.00\)"],
    ),
    ("07", SEPALS, PETALS): ("gradient_arrow", {}, ["w₁, on petal length", NO_SEPALS]),
    ("08", "epochs = 40", "epochs = 200"): (
        "signature",
        {"rate": 0.0001, "epoch": 200},
        ["200 epochs are not", r"\| 200 \|"],
    ),
    ("08", "epochs = 40", "epochs = 10"): (
        "signature",
        {"rate": 0.0001},
        ["10 epochs are not", "At epoch 10 ", r"\| 10 \| epoch"],
    ),
    ("08", SEPALS, PETALS): ("signature", {}, [r"petal width \(standardised\)", NO_SEPALS]),
    ("08", '"versicolor", "virginica"', '"setosa", "virginica"'): ("signature", {}, ["● setosa"]),
    ("08", '"versicolor", "virginica", ' + SEPALS, '"versicolor", "setosa", ' + PETALS): (
        "signature",
        {},
        ["▲ setosa", "no minimum", "100 of 100 flowers"],
    ),
    ("09", 'datasets.iris("setosa", "versicolor")', 'datasets.iris("versicolor", "virginica")'): (
        "iris_run",
        {"rate": 1},
        ["▲ virginica"],
    ),
    ("10", "train_size = 60", "train_size = 400"): (
        "memorising",
        {"count": 40},
        ["its 400 training", "the other 169"],
    ),
    ("10", "fold_count = 5", "fold_count = 10"): (
        "five_folds",
        {"done": 10},
        ["round 10 gets", "mean of all the rounds"],
    ),
    ("11", "tumours.X[:, :2]", "tumours.X[:, :10]"): ("one_threshold", {}, [r"AUC = 0\.9[89]"]),
    ("11", "test_threshold = 0.5", "test_threshold = 0.1"): (
        "base_rate",
        {"percent": 1},
        ["number 10 and the false positives 381", "is 3%"],
    ),
    ("12", "25, 35, 50]", "25, 35, 50, 200, 1000]"): (
        "class_weights",
        {"weight": 1000},
        ["recall is 100%"],
    ),
    ("13", "train_size=100", "train_size=300"): (
        "paths",
        {"strength": 0.0001},
        ["0.013 in training"],
    ),
    ("14", "(points**2).sum(axis=1)", "points**2 @ [1, 4]"): ("unfold", {}, ["is an oval"]),
    ("14", 'chosen = "versicolor"', 'chosen = "virginica"'): (
        "polynomials",
        {"degree": 8},
        ["▲ virginica"],
    ),
    ("15", "0.9 * velocity", "0.99 * velocity"): (
        "race",
        {"rate": 0.005, "passes": 50},
        ["Momentum is 0.0"],
    ),
    ("15", "pass_count = 50", "pass_count = 200"): (
        "race",
        {"passes": 200},
        ["At pass 200", r"\| 200 \|"],
    ),
    ("17", "reach = 1.96", "reach = 1"): (
        "surveys",
        {"count": 100},
        [r"missed by (2[2-9]|3\d|4[01]) of 100"],
    ),
    ("17", "deviance_limit = 3.84", "deviance_limit = 6.63"): ("profile", {}, ["limit, 6.63"]),
    ("18", '"distance": distance', '"education": education'): (
        "binned",
        {"against": "education"},
        ["education"],
    ),
    ("18", "sample_size = 200", "sample_size = 2000"): (
        "near_copies",
        {},
        [r"w₁ has a standard deviation of 0\.0[56]"],
    ),
    ("19", SEPALS, PETALS): ("three_regions", {}, ["petal width", NO_SEPALS]),
    ("20", "sample_sizes = [100, 1000]", "sample_sizes = [50, 300]"): (
        "bias_variance",
        {"size": 300},
        ["300"],
    ),
    ("16", "millimetres = 10", "millimetres = 5"): (
        "companions",
        {},
        ["odds ratio is 1.21", "odds ratio for 5 mm"],  # the square root of the chapter's 1.47
    ),
    ("20", "flipped_share = 0.05", "flipped_share = 0.25"): (
        "rivals",
        {"data": "ring"},
        [r"and [56]\d% for tree"],
    ),
}


def list_suggested_edits(chapter):
    text = CHAPTERS[chapter].read_text("utf-8")
    paragraphs = re.findall(r"^\*\*Try an edit\.\*\*.*?\n\n", text, re.MULTILINE | re.DOTALL)
    pairs = re.findall(r"`([^`]+)`\s+to\s+`([^`]+)`", "".join(paragraphs))
    return [(chapter, old, new) for old, new in pairs]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_chapter_suggests_edits_that_are_tested(chapter):
    edits = list_suggested_edits(chapter)
    assert 1 <= len(edits) <= 2
    assert set(edits) <= set(EXPECTED)


@pytest.mark.parametrize("edit", EXPECTED, ids=lambda edit: f"{edit[0]}: {edit[2]}")
def test_figures_follow_an_edit(edit):
    (chapter, old, new), (name, setting, patterns) = edit, EXPECTED[edit]
    cells = read_cells(CHAPTERS[chapter])
    assert sum(cell.count(old) for cell in cells) == 1
    figures = run_cells([cell.replace(old, new) for cell in cells])

    for figure in figures.values():
        if isinstance(figure, Explorer):
            for index in (0, -1):
                figure.render_frame(**{k: c.values[index] for k, c in figure.controls.items()})
            figure.render_frame()
            assert not figure.scene.has_point_off_plot(), figure.name

    figure = figures[name]
    assert all(value in figure.controls[key].values for key, value in setting.items())
    frame = (figure if isinstance(figure, Explorer) else figure.scene).render_frame(**setting)
    assert not figure.scene.has_point_off_plot()
    for axes in figure.scene.panels:
        for line in axes.lines:
            if line.get_linestyle() == "None":  # data points
                assert all(axes.viewLim.contains(*point) for point in line.get_xydata())
    text = " | ".join([frame.sentence, *re.findall(r">([^<]+)</text>", "".join(frame.drawings))])
    for pattern in patterns:
        assert re.search(pattern, text), text
