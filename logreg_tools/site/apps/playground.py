"""The playground's starting picture, point sets and editor text, computed at build time."""

import ast
import inspect
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

import logreg_core
from logreg_book.own_data.page import MAX_PAGE_MEGABYTES
from logreg_book.playground import presets
from logreg_book.playground.api import DEFAULT_EPOCH, compute_frame
from logreg_book.playground.challenges import CHALLENGES
from logreg_book.playground.problem import Settings
from logreg_book.playground.training import MAX_EPOCH
from logreg_tools.site.markdown import render_code
from logreg_tools.site.templating import render_template

DEFAULT_PRESET = "irises"
PRESET_TITLES = {
    "irises": "The irises",
    "separable": "A separable set",
    "ring": "A ring",
    "xor": "XOR",
    "rare": "Rare positives",
    "outlier": "An outlier",
    "blank": "A blank sheet",
}
GENERIC_NAMES = ["x₁", "x₂", "class 0", "class 1"]
IRIS_NAMES = ["x₁: sepal length", "x₂: sepal width", "versicolor", "virginica"]


def get_context() -> dict[str, Any]:
    point_sets = {
        name: {"points": points, "names": IRIS_NAMES if name == "irises" else GENERIC_NAMES}
        for name, points in presets.build_presets().items()
    }
    settings = asdict(Settings())
    return {
        "config": {
            "presets": point_sets,
            "defaults": {"data": DEFAULT_PRESET, "settings": settings, "epoch": DEFAULT_EPOCH},
            "maxCoordinate": presets.MAX_COORDINATE,
            "maxPointCount": presets.MAX_POINT_COUNT,
            "maxEpoch": MAX_EPOCH,
            "maxFileMegabytes": MAX_PAGE_MEGABYTES,
        },
        "frame": compute_frame(presets.build_presets()[DEFAULT_PRESET], settings),
        "preset_titles": PRESET_TITLES,
        "challenges": CHALLENGES,
        "challenge_links": {
            name: urlencode({"v": 1, "data": each.preset} | each.fixed | each.initial)
            for name, each in CHALLENGES.items()
        },
        "code": render_code(build_starter_code()),
    }


def build_starter_code() -> str:
    """The editor's text, with the statements of the core's sigmoid, gradient and update step."""
    functions = {
        node.name: node
        for node in ast.parse(inspect.getsource(logreg_core)).body
        if isinstance(node, ast.FunctionDef)
    }
    (update,) = (
        node
        for node in ast.walk(functions["sgd"])
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "w"
    )
    return render_template(
        "apps/playground-code.jinja",
        sigmoid=ast.unparse(functions["sigmoid"].body[-1]),
        gradient=map(ast.unparse, functions["_gradient"].body),
        update=ast.unparse(update),
    )
