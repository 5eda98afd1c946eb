import pytest

from tournament.support.text import percent_with_margin


@pytest.mark.parametrize(
    ("margin", "text"), [(0, "49.10%"), (0.0025, "49.10% ± 0.25"), (0.00001, "49.10% ± 0.01")]
)
def test_only_an_exact_rate_looks_exact(margin, text):
    assert percent_with_margin(0.491, margin) == text
