"""What a private copy holds, what it notices, and how it is mended."""

import errno
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from support import IS_WINE, posix_only, write

from tournament.messages.faults import Fault
from tournament.processes import layouts
from tournament.processes.copies import Copies, new_copy, place_in
from tournament.processes.layouts import Kind, Layouts, names_in
from tournament.submissions.reading import read_file
from tournament.support.errors import TournamentError

SIZES = {
    "top/above.txt": 10,
    "top/.hidden": 10,
    "top/other/notes.txt": 10,
    "top/class/shared.txt": 10,
    "top/class/.git/config": 10,
    "top/class/ann/bot.py": 10,
    "top/class/ann/big.csv": 1_000,
    "top/class/ann/data/limit.txt": 10,
    "top/class/bo/bot.py": 10,
}


@pytest.fixture
def ann(monkeypatch):
    for name, size in SIZES.items():
        write(name, "x" * size)
    monkeypatch.setattr(layouts, "MAX_NEAR_BYTES", 100)
    source = read_file(Path("top/class/ann/bot.py"), "bot.py")
    return replace(source, root=os.path.realpath("top/class"))


def layout_of(source, *strings):
    return Layouts().around(source, names_in(strings), is_confined=False)


def links_in(layout):
    top = Path("top").resolve()
    links = [Path(path) for path, kind in layout.items() if kind is Kind.LINK]
    return {link.relative_to(top).as_posix() for link in links if link.is_relative_to(top)}


@pytest.mark.parametrize(
    ("strings", "copied_too"),
    [
        ([], set()),
        (["Big.csv"], {"class/ann/big.csv"}),
        (["echo x >../../other/notes.txt"], {"other"}),
        (["..", "other"], {"other"}),
        (["..\\.git\\config", "../../.hidden"], {"class/.git", ".hidden"}),
    ],
)
def test_only_what_is_large_far_or_hidden_is_linked_and_not_if_it_is_named(
    ann, strings, copied_too
):
    usual = {"class/ann/big.csv", "class/.git", "other", ".hidden"}
    assert links_in(layout_of(ann, *strings)) == usual - copied_too


def test_the_nearest_files_come_first(ann, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_NEAR_BYTES", 10)
    links = links_in(layout_of(ann))
    assert "class/ann/data/limit.txt" not in links
    assert {"class/shared.txt", "class/bo/bot.py", "above.txt"} <= links


def test_a_folder_of_too_many_files_is_one_link(ann, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_NEAR_ENTRIES", 20)
    for number in range(30):
        write(f"top/class/ann/games/{number}", "")
    assert "class/ann/games" in links_in(layout_of(ann))
    assert "class/ann/games" not in links_in(layout_of(ann, "games"))


def test_a_search_gets_real_folders_and_real_files_where_it_names_them(ann, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_NEAR_ENTRIES", 0)
    write("top/other/deep/table.csv", "")
    layout = layout_of(ann, "**", "..", "table.csv")
    assert {link for link in links_in(layout) if os.path.isdir(f"top/{link}")} == {"class/.git"}
    assert layout[os.path.realpath("top/other/deep/table.csv")] is Kind.FILE
    assert Kind.MISSED not in layout.values()
    assert "other" in links_in(layout_of(ann, "**"))


@posix_only
def test_pipes_and_circles_of_links_are_only_linked(ann):
    os.mkfifo("top/class/ann/pipe")
    os.symlink("..", "top/class/ann/up")
    os.symlink("nowhere", "top/class/ann/broken")
    assert {"class/ann/pipe", "class/ann/up", "class/ann/broken"} <= links_in(layout_of(ann))


@pytest.fixture
def copies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    return Copies(lambda: Path(tempfile.mkdtemp(dir=folder)))


def contents_of(top):
    walked = os.walk(top, followlinks=True)
    paths = [Path(folder, name) for folder, folders, files in walked for name in folders + files]
    if IS_WINE:  # It cannot follow the junctions that stand for these two folders.
        paths = [path for path in paths if path.parent.name not in (".git", "other")]
    return {path.relative_to(top): path.is_file() and path.read_bytes() for path in paths}


def swap_folder_for_file():
    shutil.rmtree("data")
    Path("data").write_text("")


def swap_folder_for_link():
    shutil.rmtree("data")
    os.symlink(os.readlink("../../other"), "data")


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        (lambda: Path("bot.py").read_text(), []),
        (lambda: Path("data/limit.txt").write_text("y" * 10), ["data/limit.txt"]),
        (lambda: Path("../../above.txt").write_text(""), ["../../above.txt"]),
        (lambda: os.makedirs("logs/today"), ["logs"]),
        (lambda: os.remove("big.csv"), ["big.csv"]),
        (lambda: os.replace("big.csv", "bot.py"), ["big.csv", "bot.py"]),
        (lambda: os.rename("data", "d"), ["d", "data", "data/limit.txt"]),
        (swap_folder_for_file, ["data", "data/limit.txt"]),
        pytest.param(swap_folder_for_link, ["data", "data/limit.txt"], marks=posix_only),
    ],
)
def test_a_change_is_noticed_and_undone_before_the_copy_is_lent_again(
    ann, copies, monkeypatch, change, changed
):
    layout = layout_of(ann)
    folder = os.path.dirname(ann.path)
    original = contents_of("top")
    with copies.borrowed(layout) as copy, monkeypatch.context() as there:
        there.chdir(place_in(copy.top, folder))
        change()
        assert [Path(os.path.relpath(p, folder)).as_posix() for p in copy.changes()] == changed
    with copies.borrowed(layout) as again:
        assert again is copy and again.changes() == []
        assert contents_of(place_in(copy.top, os.path.realpath("top"))) == original
    assert contents_of("top") == original


def test_a_copy_takes_on_another_layout_and_is_never_lent_twice_at_once(ann, copies):
    big = os.path.realpath("top/class/ann/big.csv")
    for strings in ([], ["big.csv", "other"], []):
        with copies.borrowed(layout_of(ann, *strings)) as copy:
            assert os.path.samefile(place_in(copy.top, big), big) == (not strings)
            assert contents_of(place_in(copy.top, os.path.realpath("top"))) == contents_of("top")
    with copies.borrowed(layout_of(ann)) as one, copies.borrowed(layout_of(ann)) as other:
        assert one is copy and other.top != one.top


def copying_fails_with(number, monkeypatch):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(shutil, "copyfile", fail)


def test_a_file_that_is_locked_is_linked_instead(ann, copies, monkeypatch):
    copying_fails_with(errno.EACCES, monkeypatch)
    with copies.borrowed(layout_of(ann)) as copy:
        assert os.path.samefile(place_in(copy.top, ann.path), ann.path)


@pytest.mark.parametrize(
    ("number", "is_confined", "raised"),
    [
        (errno.ENOSPC, False, TournamentError),
        (errno.ENOSPC, True, Fault),
        (errno.ENAMETOOLONG, False, Fault),
    ],
)
def test_only_a_full_disk_stops_the_run(ann, monkeypatch, number, is_confined, raised):
    copying_fails_with(number, monkeypatch)
    with pytest.raises(raised):
        new_copy(os.path.abspath("copy"), layout_of(ann), is_confined=is_confined)
