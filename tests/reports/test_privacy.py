"""--anonymous and --each: what they tell, and what they must not."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest
from pytest import approx
from support import DATA, HOLD_AT_20, by_name, exact_seats, pairing, write, write_all

# All that is each student's own, by the name of their page.
SECRETS = {
    "Quill Abernathy": "quill abernathy 70101 kazoo marzipan essay",
    "Oona Bletchley": "oona bletchley 70102 gingham",
    "Fitz Czerny": "fitz czerny 70103 turn_total=16",
    "Xiu Dunwoody": "xiu dunwoody 70104",
    "Yusuf Eckhart": "yusuf eckhart 70105",
    "Zelda Fenwick": "zelda fenwick 70106 bagpipe",
    "Vesna Gorski": "vesna gorski 70107 zither",
    "Wren Holloway (70108)": "wren holloway 70108",
    "Wren Holloway (70109)": "wren holloway 70109 oboe",
    "Ulric Ingleby": "ulric ingleby 70110",
}
THE_TEACHERS = "kowalczyk week roster.csv autumn-term 86420975"


def told(text):
    """The secrets in a page's source or a command's output, and any hash."""
    text = re.sub(r'data-(map|optimal|figures)="[^"]*"|sha256-\S+|0\.\d{6,}', "", text).lower()
    secrets = " ".join([*SECRETS.values(), THE_TEACHERS]).split()
    return {word for word in secrets if word in text} | set(re.findall("[0-9a-f]{64}", text))


def prose(path):
    body = re.search(r"<body.*</main>", Path(path).read_text("utf-8"), re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def alias(cli, course):
    """By the student's id."""
    students = cli("grades", course, "--format", "json").json["students"]
    return {each["id"]: each["alias"] for each in students}


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "json"])
def test_anonymous_output_tells_nobody(cli, course, alias, form):
    assert told("".join(cli("show", course, "--format", form)[1:])) > {"czerny", "86420975"}
    shown = cli("show", course, "--anonymous", "--matrix", "--format", form)
    assert told(shown.out + shown.err) == set() and "true}" not in shown.out
    assert all(
        name in shown.out + shown.err for name in [*filter(None, alias.values()), "hold-at-15"]
    )


def test_an_anonymous_page_tells_nobody(cli, course, alias):
    cli("report", course, "--output", "named.html")
    assert told(Path("named.html").read_text("utf-8")) > {"marzipan", "bagpipe", "ingleby"}
    cli("report", course, "--anonymous", "--rank-by", "won", "--output", "page.html")
    source = Path("page.html").read_text("utf-8")
    assert told(source) == set() and ">late<" not in source
    assert all(name in prose("page.html") for name in filter(None, alias.values()))


def test_anonymous_figures_are_the_same_in_an_order_of_their_own(cli, course, alias):
    named = cli("show", course, "--format", "json").json
    hidden = cli("show", course, "--anonymous", "--format", "json").json
    known_as = {
        row["name"]: alias[row["student"]["id"]] if row["student"] else row["name"]
        for row in named["standings"]
    }
    for row in named["standings"]:
        own = by_name(hidden["standings"])[known_as[row["name"]]]
        assert all(own[key] == row[key] for key in ("rank", "win_rate", "vs_optimal", "margin"))
    for row in named["pairings"]:
        own = pairing(hidden, known_as[row["a"]], known_as[row["b"]])
        if own["a"] == known_as[row["a"]]:
            assert own == approx(row | {"a": own["a"], "b": own["b"]})
        else:  # Of 1,000 games from each seat.
            assert own["wins_first"] == 1000 - (row["wins"] - row["wins_first"])
            assert (own["wins"], own["win_rate"]) == approx(
                (2000 - row["wins"], 1 - row["win_rate"])
            )
            kind = "live" if row["margin"] else "exact"
            assert own[f"{kind}_first"] == approx(1 - row[f"{kind}_second"])
    order = [row["name"] for row in hidden["standings"]]
    assert order == sorted(
        order, key=lambda name: (by_name(hidden["standings"])[name]["rank"], name)
    )
    assert [each["name"] for each in hidden["entrants"]] == order
    assert [(row["a"], row["b"]) for row in hidden["pairings"]] == [
        (a, b) for n, a in enumerate(order) for b in order[n + 1 :]
    ]
    assert [row["name"] for row in hidden["rejected"]] == sorted([alias["70106"], alias["70107"]])
    published = write("published.json", json.dumps(hidden))
    assert cli("show", published).out == cli("show", course, "--anonymous").out
    cli("report", published, "--output", "page.html")


def test_aliases_last_and_do_not_follow_from_names(cli):
    def aliases(*run):
        return {
            s["name"]: s["alias"] for s in cli("grades", *run, "--format", "json").json["students"]
        }

    # Students have been told theirs, so no later version may give a saved run others.
    given = {
        "bold": "Lilac Puffin",
        "coin-flip": "coin-flip",
        "dicey": "Umber Orca",
        "optimal": "optimal",
        "roll-3-times": "roll-3-times",
        "zoë": "Sepia Pelican",
    }
    assert aliases(DATA / "format-1") == aliases(DATA / "format-1", "--rank-by", "won") == given
    seen = []
    for comment in ("# One", "# Other"):
        files = {"amber_otter": HOLD_AT_20, "bo": HOLD_AT_20, "cy": HOLD_AT_20 + comment}
        cli("run", write_all("class", files), "--seed", 1, "--goal", 10, "--exact")
        seen.append(aliases())
    assert all(seen[0][name] != seen[1][name] for name in seen[0])


def test_no_alias_has_a_word_of_a_real_name(cli, crowd):
    text = (crowd / "run.json").read_text().replace("rather-long-name", "Amber Jade Otter")
    students = cli("grades", write("run.json", text), "--format", "json").json["students"]
    aliases = {each["alias"] for each in students}
    assert len(aliases) == 110 and not re.search("Amber|Jade|Otter", " ".join(aliases))


def test_a_file_as_the_baseline_has_an_alias_too(cli):
    write_all(".", {"czerny": HOLD_AT_20, "fenwick": HOLD_AT_20})
    cli("run", "czerny.py", "--baseline", "fenwick.py", "--goal", 10, "--exact")
    assert told(cli("show", "--anonymous", "--format", "json").out) == set()
    cli("report", "--each", "pages")
    assert told(Path("pages/czerny.html").read_text("utf-8")) == {"czerny"}


def test_each_student_has_a_page_with_nothing_of_anothers(cli, course):
    assert cli("report", course, "--each", "pages").messages == ["Wrote 10 private pages in pages"]
    pages = files_in("pages")
    assert set(pages) == {f"{name}.html" for name in SECRETS}
    for name, own in SECRETS.items():
        source = pages[f"{name}.html"].decode()
        assert told(source) == set(own.split())
        assert len(re.findall('data-(?:map|figures)="', source)) <= 1


def test_a_private_page_says_how_it_went(cli, course, alias):
    saved = cli("show", course, "--format", "json").json
    cli("report", course, "--each", "pages")
    row, page = by_name(saved["standings"])["Quill Abernathy"], prose("pages/Quill Abernathy.html")
    assert f"Your alias is {alias['70101']}" in page
    assert f"Rank {row['rank']} of 8, shared Win rate {row['win_rate']:.2%}" in page
    assert f"plays identically to {alias['70102']}" in page and "it is a PDF" in page
    first, second = exact_seats(saved, "Quill Abernathy", "Fitz Czerny")
    assert f"{alias['70103']} {(first + second) / 2:.2%} {first:.2%} {second:.2%}" in page
    for each in cli("explain", "hold-at-10", "--goal", 40, "--format", "json").json["mistakes"]:
        assert each["sentence"].partition("win rate. ")[2] in page
    for name, expected in {
        "Xiu Dunwoody": "where it should roll",
        "Zelda Fenwick": "name 'bagpipe' is not defined 2 return turn_total < bagpipe",
        "Vesna Gorski": "x = zither + 1",
        "Ulric Ingleby": "No submission was found",
        "Oona Bletchley": "70102 late",
    }.items():
        assert expected in prose(f"pages/{name}.html")


def test_messages_that_name_a_classmate_are_not_passed_on(cli):
    files = {
        "czerny": "def should_roll(turn_total):\n    return False\ndef limit():\n    return 1 / 0\n",
        "dunwoody": "def should_roll(turn_total):\n    return False\n",
        "eckhart": "limit = __import__('cz' + 'erny').limit\ndef should_roll():\n    return limit()\n",
    }
    cli("run", write_all("class", files), "--goal", 10, "--exact")
    [path] = Path("results").glob("*/run.json")
    saved = json.loads(path.read_text())
    assert "czerny.py" in saved["rejected"][0]["reason"]
    own = {"name": "czerny", "file": "class/czerny.py"}
    saved["warnings"] = [  # As the earliest runs have them, and as a later version might.
        own | {"message": "plays identically to dunwoody, so they share a rank."},
        own | {"message": "sat beside dunwoody.", "kind": "seating"},
    ]
    path.write_text(json.dumps(saved))
    cli("report", "--each", "pages")
    for name, source in files_in("pages").items():
        assert told(source.decode()) == {name.removesuffix(".html")}
    assert "may name a classmate" in prose("pages/czerny.html")
    assert "(in a classmate's file:4)" in prose("pages/eckhart.html")


def test_a_classmates_file_that_did_not_play_is_not_named_either(cli):
    write_all("class/czerny", {"strategy": HOLD_AT_20, "draft": HOLD_AT_20})
    write("class/bo.py", "from czerny.draft import *")
    roster = write("roster.csv", "name,id\nCzerny,1\nBo,2\n")
    ran = cli("run", "class", "hold-at-5", "--roster", roster, "--goal", 10, "--exact")
    assert "only imports the strategy in class/czerny/draft.py" in ran.out
    cli("report", "--each", "pages")
    assert told(Path("pages/Bo.html").read_text("utf-8")) == set()
    assert "only imports the strategy in a classmate's file." in prose("pages/Bo.html")


def test_pages_of_an_older_run_go_without(cli):
    options = ["--each", "pages", "--rank-by", "vs-optimal", "--anonymous"]
    assert "its own student's name" in cli("report", DATA / "format-1", *options).err
    assert "played live, so they come last" in prose("pages/dicey.html")
    assert set(files_in("pages")) == {"bold.html", "dicey.html", "zoë.html"}
    assert "did not save its mistakes" in prose("pages/dicey.html")
    assert "bold.py:1 should_roll asks for 'my_score'" in prose("pages/bold.html")
    assert "returned None" in prose("pages/zoë.html")


def test_every_student_of_a_large_class_has_mistakes_and_all_opponents(cli, crowd):
    cli("report", crowd, "--each", "pages")
    pages = files_in("pages").values()
    assert len(pages) == 110
    assert all(b"where it should" in page and page.count(b"<tr><td>") >= 109 for page in pages)


def test_file_names_are_safe_and_distinct_on_every_system(cli):
    saved = json.loads((DATA / "format-1/run.json").read_text())
    names = ["Ann", "ann", "ANN.", "CON", "nul.txt", "../up", "a/b", "a\\b", "a:b", "..", "-rf"]
    names += ["\u00e9", "e\u0301", "日" * 200, "日" * 201, "tab\there", "ann #2", "\ufb01x", "fix"]
    saved["missing"] = [{"name": name, "id": None, "late": False} for name in names]
    folder = shutil.copytree(DATA / "format-1", "run")
    write("run/run.json", json.dumps(saved))
    cli("report", folder, "--each", "out/pages")
    written = [path.name for path in Path("out/pages").iterdir()]
    assert len({name.casefold() for name in written}) == len(names) + 3
    assert {"é.html", "é #2.html"} < set(written) and len(list(Path("out").iterdir())) == 1
    for name in written:
        assert not re.search(r'(?i)[<>:"/\\|?*\x00-\x1f]|^[.-]|^(con|nul)\.', name)
        assert len(name.encode()) < 150
    assert "Replacing 22 earlier pages" in cli("report", folder, "--each", "out/pages").err


def test_the_folder_keeps_what_is_not_this_runs(cli, refused, course):
    old = DATA / "format-1"
    write("pages/BOLD.html", "The teacher's own")
    assert "BOLD.html is not a page" in refused("report", old, "--each", "pages", status=1)
    assert files_in("pages") == {"BOLD.html": b"The teacher's own"}
    Path("pages/BOLD.html").rename("pages/marks.csv")
    assert "such as marks.csv" in cli("report", old, "--each", "pages").err
    before = files_in("pages")
    assert "3 pages for nobody in this run" in refused(
        "report", course, "--each", "pages", status=1
    )
    assert files_in("pages") == before
    assert "not a folder" in refused("report", old, "--each", "pages/marks.csv", status=1)
    assert "somewhere else" in refused(
        "report", old, "--each", "pages", "--output", "pages/all.html"
    )
    assert "--output FILE" in refused("report", old)


@pytest.mark.parametrize(
    ("typed", "folder"),
    [
        ("/home/kowalczyk/class/", "/home/kowalczyk/class"),
        ("'/home/d'\"'\"'kowalczyk/my work/class/*.py'", "/home/d'kowalczyk/my work/class"),
        ("'~/class'", "/home/kowalczyk/class"),
        ("../../kowalczyk/class", "../../kowalczyk/class"),
        ('"C:\\Users\\Jo Kowalczyk\\class"', "C:/Users/Jo Kowalczyk/class"),
    ],
)
def test_a_page_has_no_path_above_the_classs_folder(cli, typed, folder):
    text = (DATA / "format-1/run.json").read_text().replace('"class/', f'"{folder}/')
    saved = json.loads(text.replace('"dicey"', f'"{folder}/dicey.py"'))
    saved["command"] = f"tournament run {typed} --seed 1"
    saved["rejected"][0]["reason"] = "No such file or directory: '/srv/kowalczyk/table.csv'"
    shutil.copytree(DATA / "format-1", "run")
    write("run/run.json", json.dumps(saved))
    cli("report", "run", "--output", "page.html", "--each", "pages")
    assert "bold.py:1" in prose("page.html") and "table.csv" in prose("page.html")
    for path in [Path("page.html"), *Path("pages").iterdir()]:
        assert told(path.name + path.read_text("utf-8")) == set()
