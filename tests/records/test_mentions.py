"""Code whose files or variables cannot be told from its text."""

import pytest

from tournament.languages.registry import file_types


@pytest.mark.parametrize(
    ("file", "code", "looks_around"),
    [
        ("a.py", "os.environ['LIMIT']", False),
        ("a.py", 'os.environ.get("LIMIT", 20)', False),
        ("a.py", "os.getenv('LIMIT')", False),
        ("a.py", "os.environ[f'LIMIT_{name}']", True),
        ("a.py", "os.environ.get('LIMIT_' + name)", True),
        ("a.py", "for name in os.environ:", True),
        ("a.py", "open(os.path.expandvars('$DATA/limit'))", True),
        ("a.py", "open(Path.home() / 'limit')", True),
        ("A.java", 'System.getenv("LIMIT")', False),
        ("A.java", 'System.getenv("LIMIT_" + name)', True),
    ],
)
def test_a_variable_can_be_followed_only_if_it_is_named_on_the_spot(file, code, looks_around):
    signs = file_types().of(file).traits.looks_around
    assert bool(signs.search(code)) == looks_around
