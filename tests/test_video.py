import pytest

from cfts_jax import InputError
from cfts_jax.inputs.pages import pages_of
from tests.helpers import write_video

COUNTING = [f"Frame {number * 7919}" for number in range(40)]
KINDS = [
    ("a.avi", "mjpeg", {}),
    ("b.avi", "libx264", {"bf": "3", "g": "10"}),
    ("a.mkv", "mjpeg", {}),
    ("a.webm", "libvpx", {"g": "10", "deadline": "realtime"}),
    ("a.mp4", "mpeg4", {"bf": "2", "g": "10"}),
]


def test_frames_come_with_their_times(spotter, tmp_path):
    path = write_video(tmp_path / "clip.avi", ["Ready", "Ready", "Steady", "Steady", "Start"], "mjpeg")
    assert [each.time for each in spotter.read_many(path)] == [0, 0.5, 1, 1.5, 2]
    assert [each.text for each in spotter.read_many(path.read_bytes(), every=1)] == ["Ready", "Steady", "Start"]


@pytest.mark.parametrize(("name", "codec", "options"), [*KINDS, ("a.ts", "libx264", {})])
def test_a_whole_video_gives_every_frame_in_time(tmp_path, name, codec, options):
    path = write_video(tmp_path / name, COUNTING, codec, rate=10, **options)
    assert [page.seconds for page in pages_of(path)] == [number / 10 for number in range(40)]


@pytest.mark.parametrize("hole", [None, bytes, lambda _: b""], ids=["cut", "zeroed", "removed"])
@pytest.mark.parametrize(("name", "codec", "options"), KINDS)
def test_a_damaged_video_gives_what_it_can_and_then_an_error(spotter, tmp_path, name, codec, options, hole):
    content = write_video(path := tmp_path / name, COUNTING, codec, rate=10, **options).read_bytes()
    start, size = len(content) * 6 // 10, len(content) // 6
    path.write_bytes(content[:start] + (hole(size) + content[start + size :] if hole else b""))
    errors = []
    assert [each.time for each in spotter.read_many(path, every=10, on_error=errors.append)] == [0]
    (error,) = errors
    assert f"{name}: damaged or cut short" in str(error)


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile secret.avi\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nsecret.avi\n"],
)
def test_a_playlist_opens_no_other_file(spotter, tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "secret.avi", ["Secret"], "mjpeg")
    (tmp_path / "a.mp4").write_text(playlist)
    with pytest.raises(InputError, match=r"a\.mp4: damaged, or not a video"):
        list(spotter.read_many(tmp_path / "a.mp4"))
