"""Joining the pieces of a line. The finder often breaks East Asian text in the blank half of a full-width sign.

Points are complex numbers, x + iy.
"""

import numpy as np

from cfts_jax.arrays import Bands, Rails
from cfts_jax.models.fast import bands

WIDEST_GAP, MOST_OFFSET = 0.7, 0.35  # in text heights
LEAST_HEIGHT_RATIO, LEAST_COSINE = 0.6, 0.97
SHORT = 2.5  # text heights; such a piece says nothing of its direction, and may be one small sign
END = 2  # rungs at each end of a piece, where it bends toward the sign at which it broke


def rejoined(lines: Bands, wanted: np.ndarray) -> tuple[list[list[int]], Bands]:
    """The lines that make up each whole with a wanted one in it, and its band. Columns run downward."""
    rails, lengths, heights = lines @ np.array([1, 1j]), bands.lengths(lines), bands.heights(lines)
    centres, is_short = rails.mean(1), lengths < SHORT * heights
    middles, chords = centres.mean(1), centres[:, -1 - END] - centres[:, END]
    headings = np.exp(1j * np.angle(np.where(-chords.imag > abs(chords.real), -chords, chords)))
    free, groups, wholes = np.ones(len(lines), bool), [], []
    for longest in np.argsort(-lengths).tolist():
        if not free[longest]:
            continue
        height, back = heights[longest], headings[longest].conjugate()
        local = (middles - middles[longest]) * back
        in_line = (
            free & (abs(local.imag) < MOST_OFFSET * height) & (is_short | (abs((headings * back).real) > LEAST_COSINE))
        )
        in_line &= (LEAST_HEIGHT_RATIO * heights < height) & (is_short | (heights > LEAST_HEIGHT_RATIO * height))
        group = _touching(np.flatnonzero(in_line), longest, local.real, lengths / 2 + WIDEST_GAP * height / 2)
        free[group] = False
        if wanted[group].any():
            groups.append(group)
            guides = [each for each in group if each == longest or not is_short[each]]
            whole = _through(rails[group] * back, rails[guides] * back) / back
            wholes.append(bands.band_of(np.stack([whole.real, whole.imag], -1)))
    return groups, np.array(wholes, np.float32)


def _touching(among: np.ndarray, member: int, middles: np.ndarray, reaches: np.ndarray) -> list[int]:
    """Those whose stretches are joined to the member's, directly or through others."""
    among = among[np.argsort((middles - reaches)[among])]
    starts, ends = (middles - reaches)[among], np.maximum.accumulate((middles + reaches)[among])
    numbers = np.append(0, starts[1:] > ends[:-1]).cumsum()
    return among[numbers == numbers[among == member]].tolist()


def _through(pieces: np.ndarray, guides: np.ndarray) -> Rails:
    """Rails as long as all the pieces, along the guides among them. They lie on the real axis, either way round."""
    guides = np.array([each if each[0, -1].real > each[0, 0].real else each[::-1, ::-1] for each in guides])
    if len(pieces) == 1:
        return guides[0]
    rungs = np.concatenate(guides[..., END:-END], 1)
    rungs = rungs[:, np.argsort(rungs.mean(0).real)]
    along, outer = pieces.mean(1).real, rungs[:, [0, -1]]
    outer = outer + np.array([along.min(), along.max()]) - outer.mean(0).real
    return np.concatenate([outer[:, :1], rungs, outer[:, 1:]], 1)
