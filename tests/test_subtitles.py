import io
import unicodedata
from dataclasses import replace

import av
import numpy as np
import pytest

from cfts_jax import InputError
from cfts_jax.cli.main import main
from cfts_jax.formats.subtitles.cues import Cue, cues_of
from cfts_jax.formats.subtitles.srt import as_srt
from cfts_jax.inputs.page import Page
from cfts_jax.inputs.stills import with_stills
from cfts_jax.runtime.backends import OnnxBackend
from cfts_jax.text.assembly import result_of
from tests.helpers import sign, write_video
from tests.readings import reading


def row(text, y, middle=500, score=0.95):
    """A word in brackets is read in doubt, and one of underscores is missed."""
    left = middle - 9 * len(text)
    for word in text.split():
        if word.strip("_"):
            yield reading(word.strip("[]"), left, y, score=0.6 if "[" in word else score)
        left += 18 * len(word) + 18


def cues(*shown, beside=lambda _: []):
    """From texts, each with its number of frames, at 25 a second."""
    texts = [text for text, frames in shown for _ in range(frames)]
    results = []
    for number, text in enumerate(texts):
        readings = [each for up, line in enumerate(text.split("\n")[::-1]) for each in row(line, 600 - 40 * up)]
        result = result_of([*readings, *beside(number)], [], 1000, 700)
        results.append(replace(result, page=number + 1, time=number / 25))
    return [(round(25 * cue.start), round(25 * cue.end), cue.text) for cue in cues_of(results, "film")]


@pytest.fixture
def searches(monkeypatch):
    """The networks that have been run."""
    runs, run = [], OnnxBackend.run
    monkeypatch.setattr(OnnxBackend, "run", lambda *given: runs.append(given[1]) or run(*given))
    return runs


def test_misreadings_and_dropped_frames_split_no_cue():
    right = "Mind the gap, please"
    wrong = [("Mind the [gap.] please", 20), ("", 2), ("Mind ___ gap, please", 6), ("XXXX", 1)]
    shown = [("", 5), ("Mind the gap, [pease]", 3), *(each for one in wrong for each in ((right, 8), one)), (right, 8)]
    assert cues(*shown, ("", 20), ("Blip", 2), ("", 5)) == [(5, 77, right)]


def test_the_vote_is_right_where_no_frame_is():
    shown = [("[Mlnd] the gap", 1), ("Mind [thee] gap", 1), ("Mind the [ga]", 1)]
    assert cues(*shown * 8) == [(0, 24, "Mind the gap")]


def test_subtitles_that_differ_by_little_follow_at_once_or_repeat():
    texts = [
        "Go to room 214.",
        "Go to room 215.",
        "Go to room 215?",
        "Wait here\nfor me",
        "Wait here\nfor them",
        "Wait here",
    ]
    texts += ["Wait here\nor go"]  # a line moves up
    expected = [(25 * number, 25 * number + 25, text) for number, text in enumerate(texts)]
    assert cues(*((text, 25) for text in texts), ("", 10), (texts[-1], 20)) == [*expected, (185, 205, texts[-1])]


def test_a_logo_has_its_own_cue_and_a_passing_sign_or_a_pattern_none(caplog):
    def beside(number):
        return [*row("NEWS", 50), *row("Bakery", 300, 200 + 3 * number), *row("ll", 150, score=0.4)]

    assert cues(("", 10), ("One", 30), ("Two", 30), beside=beside) == [
        (0, 70, "NEWS"),
        (10, 40, "One"),
        (40, 70, "Two"),
    ]
    assert "film: passed over 1 line moving" in caplog.text
    assert cues(("", 30), beside=lambda number: row("Bakery", 300, 200 + 3 * number)) == [(0, 30, "Bakery")]


@pytest.mark.parametrize(
    "text", ["<i>Hi</i>", r"{\an8}Hi", "00:00:01,000 --> 00:00:02,000", r"C:\New &amp; {old}", "a < b"]
)
def test_text_stays_text(text):
    with av.open(io.BytesIO(as_srt([Cue(3661.5, 3662, f"7\n{text}")]).encode()), format="srt") as file:
        (packet,) = [each for each in file.demux() if each.size]
        played = packet.decode()[0].ass.decode().split(",", 8)[-1]
        assert packet.pts * packet.time_base == 3661.5
    assert "{" not in played
    assert [unicodedata.normalize("NFKC", line) for line in played.split(r"\N")] == ["7", text]


def test_a_film_becomes_subtitles(spotter, tmp_path, capsys, searches):
    texts = [""] * 7 + ["Platform 3"] * 31 + ["Platform 4"] * 33 + [""] * 12 + ["Platform 4"] * 17
    path = write_video(tmp_path / "film.mp4", texts, "libx264", rate=25)
    assert main(["read", str(path), "--format=srt"]) == 0
    assert capsys.readouterr().out == (
        "1\n00:00:00,280 --> 00:00:01,520\nPlatform 3\n\n"
        "2\n00:00:01,520 --> 00:00:02,840\nPlatform 4\n\n"
        "3\n00:00:03,320 --> 00:00:04,000\nPlatform 4\n\n"
    )
    assert searches.count("find") <= 20
    sparse = spotter.read_subtitles(path, every=0.4, region=(0, 20, 420, 110))
    assert [cue.text for cue in sparse] == ["Platform 3", "Platform 4", "Platform 4"]
    assert [cue.start for cue in sparse] == pytest.approx([0.28, 1.52, 3.32], abs=0.21)


def test_a_damaged_film_gives_its_cues_and_an_error_and_a_picture_none(spotter, tmp_path):
    content, errors = write_video(tmp_path / "a.avi", ["Ready"] * 8, "mjpeg").read_bytes(), []
    (cue,) = spotter.read_subtitles(content[: len(content) * 3 // 4], on_error=errors.append)
    assert (cue.text, len(errors)) == ("Ready", 1)
    with pytest.raises(InputError, match="only a video has subtitles"):
        spotter.read_subtitles(sign())


def test_frames_that_have_not_changed_are_not_read_again(spotter, tmp_path, searches):
    texts = ["Room 18"] * 10 + ["Room 13"] * 10
    results = list(spotter.read_many(write_video(tmp_path / "a.mp4", texts, "libx264")))
    assert [(each.page, each.text) for each in results] == list(enumerate(texts, 1))
    assert searches.count("read") <= 4


def distinct(images, region=None):
    pages = [Page(np.asarray(image).copy, seconds=number) for number, image in enumerate(images)]
    return len({page.still for page in with_stills(pages, region)})


def test_what_counts_as_a_change():
    for texts in (("Total 1.50", "Total 1,50"), ("the cat", "the eat")):
        assert distinct(sign(text, (1280, 720), paper="#999", ink="#222", height=11) for text in texts) == 2
    assert distinct(sign(ink=(level,) * 3) for level in range(255, 155, -1)) > 5
    assert distinct(np.random.default_rng(0).integers(100, 108, (5, 90, 160, 3), np.uint8)) == 1
    assert distinct([sign("One"), sign("Two")], region=(0, 100, 420, 160)) == 1
