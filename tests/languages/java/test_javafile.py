"""What is read from the text of a .java file."""

from pathlib import Path

import pytest

from tournament.languages.java.javafile import Heading, JavaFile


@pytest.mark.parametrize(
    ("text", "proper_name"),
    [
        ("class Bot {}", "Bot.java"),
        ("class Helper {} public class Bot { class Inner {} }", "Bot.java"),
        ("package pig.bots; record Bot() {}", "pig/bots/Bot.java"),
        ("/* public class Old {} */ class Bot { char c = '}'; public class In {} }", "Bot.java"),
        ('class Bot { String s = """\n} public class Quoted {"""; }', "Bot.java"),
        ("boolean shouldRoll() { return true; }", "Unnamed.java"),
    ],
)
def test_a_file_is_named_after_its_public_class(text, proper_name):
    assert JavaFile("ann-2.java", text).proper_name == proper_name


@pytest.mark.parametrize(
    ("text", "uses_limit"),
    [
        ("class Bot { Limit limit; }", True),
        ("class Bot { int n = Limit.N; }", True),
        ("class Bot { List<Limit> all; }", True),
        ("class Bot implements Strategy, Limit {}", True),
        ("import pig.Limit; class Bot {}", True),
        ("class Bot { int n = Mode.Limit.ordinal(); }", False),
        ("class Bot { Limit limit; class Limit {} }", False),
        ("import java.util.Limit; class Bot { Limit limit; }", False),
        ('class Bot { String s = "Limit.N"; } // Limit.N', False),
    ],
)
def test_a_type_is_used_only_where_a_type_can_stand(text, uses_limit):
    assert ("Limit" in JavaFile("Bot.java", text).types_used) == uses_limit


def test_packages_are_looked_for_from_the_top_of_its_own():
    file = JavaFile("src/pig/Bot.java", "package pig; import tools.dice.*; class Bot {}")
    assert file.folders == [Path("src/pig"), Path("src/tools/dice")]


def test_headings_leave_out_constructors_and_statements():
    text = """class Bot {
        public Bot(int n) {}
        boolean goOn(int pot, int[] all) throws Exception { if (pot > 1) {} else if (pot < 0) {} }
    }"""
    assert JavaFile("Bot.java", text).headings() == [Heading("boolean", "goOn", ("pot", "all"), 3)]


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        ("/**\n * Later when\n * behind.\n *\n * More.\n */", "Later when behind."),
        ("/** Hold early. @return whether to roll */", "Hold early."),
        ("/* Not a Javadoc. */", "The class's own."),
    ],
)
def test_the_summary_is_the_methods_javadoc_or_else_the_classs(comment, summary):
    text = f"/** The class's own. */ class Bot {{ {comment} public boolean shouldRoll() {{}} }}"
    assert JavaFile("Bot.java", text).summary("shouldRoll", "Bot") == summary
