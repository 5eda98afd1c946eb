"""What a teacher's buttons lead to is worded for a browser."""

import html
from pathlib import Path

import pytest
from support import needs_sandbox

from tournament.server.people import Role

pytestmark = [needs_sandbox, pytest.mark.xdist_group("server")]

TEACHER = Role.TEACHER


@pytest.mark.parametrize(
    ("method", "path", "refusal"),
    [
        ("GET", "/teacher/grades.csv?scale=ten", "The scale must be pairs"),
        ("GET", "/teacher/grades.csv?scale=30:8,40:5", "The scale falls"),
        ("POST", "/teacher/final?top=1&best-of=1", '"Leaders" must be a whole number'),
        ("POST", "/teacher/final?top=2&best-of=2", '"Best of" must be odd'),
    ],
)
def test_a_refusal_names_the_field_and_not_an_option(room, method, path, refusal):
    room.ensure_entry("twin", 8)
    response = room.client(TEACHER).request(method, path, headers={"Accept": "text/html"})
    assert response.status_code == 400
    assert refusal in html.unescape(response.text)


def test_the_pages_say_what_became_of_a_removed_students_work(room, cli):
    room.ensure_entry("twin", 8)
    teacher, page = room.client(TEACHER), f"/teacher/students/{room.person('twin').number}"

    teacher.post(f"{page}/remove")
    room.settle()
    report = teacher.get(f"{page}/report").text
    cli("report", "--results", room.folder / "results", "--output", "class.html")
    teacher.post(f"{page}/restore")

    assert "You submitted work, but the teacher has removed it." in report
    assert "No submission was found" not in report
    assert "They submitted work, but" in Path("class.html").read_text(encoding="utf-8")
