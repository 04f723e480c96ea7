"""A cleaned matplotlib path as the `d` attribute of an SVG path, to a tenth of a pixel."""

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

# Plain integers: comparing one with matplotlib's NumPy codes is many times slower.
_STOP, _MOVE, _CUBIC, _CLOSE = map(int, [Path.STOP, Path.MOVETO, Path.CURVE4, Path.CLOSEPOLY])
_COMMANDS = {_MOVE: ("m", 1), int(Path.LINETO): ("l", 1), int(Path.CURVE3): ("q", 2)}
_COMMANDS[_CUBIC] = ("c", 3)


def format_path_data(path: Path, relative: bool = False) -> str:
    """If `relative`, coordinates are offsets from the current point."""
    codes = np.asarray(path.codes).tolist()
    if codes.count(_CUBIC) == 24 and len(codes) == 27:  # matplotlib's encoding of an ellipse
        left, top, right, bottom = get_bounds(path).tolist()
        radius = round((right - left) / 2, 1)
        if radius == round((bottom - top) / 2, 1):
            x, y = round((left + right) / 2, 1), round((top + bottom) / 2, 1)
            arc = f"a{radius:g} {radius:g} 0 1 0 "
            start = f"{'m' if relative else 'M'}{x - radius:g} {y + 0:g}"
            return f"{start}{arc}{2 * radius:g} 0{arc}{-2 * radius:g} 0z"

    tenths = (np.rint(np.asarray(path.vertices) * 10) + 0).tolist()  # adding 0 turns -0 into 0
    parts, index, current, subpath_start = [], 0, [0, 0], [0, 0]
    while index < len(codes) and (code := codes[index]) != _STOP:
        if code == _CLOSE:
            parts.append("z")
            index, current = index + 1, subpath_start
            continue
        command, count = _COMMANDS[code]
        # Relative coordinates repeat more often than absolute ones, so they compress better.
        if code == _MOVE and not relative:
            command, current = "M", [0, 0]
        for x, y in tenths[index : index + count]:
            parts.append(f"{command}{(x - current[0]) / 10:g} {(y - current[1]) / 10:g}")
            command = " "
        index, current = index + count, [x, y]
        subpath_start = current if code == _MOVE else subpath_start
    return "".join(parts).replace("l0 0l", "l").removesuffix("l0 0").replace(" -", "-")


def get_bounds(path: Path) -> NDArray:
    """Return the left, top, right and bottom of the path's bounding box."""
    codes = np.asarray(path.codes)
    points = np.asarray(path.vertices)[(codes != _STOP) & (codes != _CLOSE)]
    return np.concatenate([points.min(axis=0), points.max(axis=0)])
