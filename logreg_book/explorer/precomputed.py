"""The site host: every frame is precomputed, and each distinct fragment is stored once."""

import gzip
import hashlib
import itertools
import json
import random
from typing import Any

import numpy as np

from logreg_book.explorer.controls import Control
from logreg_book.explorer.markup import render_macro
from logreg_book.explorer.scene import Frame, Scene

MIME_TYPE = "application/vnd.logreg-book.explorer+json"
MAX_GZIPPED_BYTES = 150_000


def build_picture_bundle(scene: Scene) -> dict[str, Any]:
    html = render_macro("site", "picture", scene, scene.render_frame().drawings)
    return _describe_figure(scene, html)


def build_bundle(scene: Scene, controls: dict[str, Control], stacked: bool) -> dict[str, Any]:
    """Return the figure's HTML at its start values, the script of all frames, and metadata.

    `controls` and `start` spell values as links do. `off_plot_frames` holds the index of each
    frame in which a point marker lies outside its panel's axis limits.
    """
    # The last control changes fastest, which is the frame order that explorer.js expects.
    grid = itertools.product(*(control.values for control in controls.values()))
    settings = [dict(zip(controls, values, strict=True)) for values in grid]
    frames, off_plot_frames = [], []
    for index, setting in enumerate(settings):
        frames.append(scene.render_frame(**setting))
        if scene.has_point_off_plot():
            off_plot_frames.append(index)
    _validate_determinism(scene, settings, frames)
    start_frame = frames[settings.index({name: c.start_value for name, c in controls.items()})]

    layers, drawings = [], []
    for panel_index, start_fragments in enumerate(start_frame.panels):
        fragments = []
        for key in sorted({key for frame in frames for key in frame.panels[panel_index]}):
            versions = [frame.panels[panel_index].get(key, "") for frame in frames]
            is_layer = len(set(versions)) > 1
            fragments.append((start_fragments.get(key, ""), is_layer))
            if is_layer:
                layers.append(_encode_layer(versions))
        drawings.append(render_macro("site", "drawing", fragments))
    sentences = [frame.sentence for frame in frames]
    payload = json.dumps([*layers, _encode_layer(sentences)], separators=(",", ":"))
    script = f"explorerFrames({json.dumps(scene.name)},{payload});"
    if (size := len(gzip.compress(script.encode(), 6))) > MAX_GZIPPED_BYTES:
        raise ValueError(
            f"Explorer {scene.name} is {size:,} bytes gzipped, over the limit of "
            f"{MAX_GZIPPED_BYTES:,}. Give its controls fewer values, or update fewer artists."
        )
    file_name = f"{scene.name}-{hashlib.sha256(script.encode()).hexdigest()[:8]}.js"
    texts = start_frame.sentence, max(sentences, key=len)
    html = render_macro("site", "explorer", scene, controls, stacked, drawings, file_name, *texts)
    return _describe_figure(scene, html) | {
        "file": file_name,
        "script": script,
        "controls": {name: control.url_values for name, control in controls.items()},
        "start": {name: c.url_values[c.start_index] for name, c in controls.items()},
        "off_plot_frames": off_plot_frames,
    }


def _describe_figure(scene: Scene, html: str) -> dict[str, Any]:
    count = len(scene.panels)
    return {"name": scene.name, "html": html, "caption": scene.caption, "panel_count": count}


def _validate_determinism(
    scene: Scene, settings: list[dict[str, Any]], frames: list[Frame]
) -> None:
    """A notebook renders settings in any order, so a frame must not depend on earlier ones."""
    for index in random.Random(0).sample(range(len(frames)), min(len(frames), 20)):
        if scene.render_frame(**settings[index]) != frames[index]:
            raise ValueError(
                f"Explorer {scene.name} renders {settings[index]} differently on a second call. "
                "update must set every changing artist on each call, and seed any random generator."
            )


def _encode_layer(versions: list[str]) -> dict[str, Any]:
    """Return the distinct texts, and each frame's index into them, delta-encoded."""
    index_by_text: dict[str, int] = {}
    indices = [index_by_text.setdefault(text, len(index_by_text)) for text in versions]
    return {"texts": list(index_by_text), "steps": np.diff(indices, prepend=0).tolist()}
