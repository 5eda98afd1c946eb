"""The notes under the standings."""

from dataclasses import replace

from made_up import holding_at, solved_run

from tournament.reports.legend import notes_for_a_terminal


def test_each_mark_on_a_rank_is_explained_by_an_example():
    run = solved_run(
        {name: holding_at(limit) for name, limit in zip("abcd", range(4, 8), strict=True)}, goal=20
    )
    standings = run.standings.assign(rank=[1, 2, 3, 3], rank_uncertain=[False, True, True, True])
    assert notes_for_a_terminal(replace(run, standings=standings))[-2:] == [
        "2? marks a rank too close to call.",
        "3=? marks a rank that is both shared and too close to call. "
        "A smaller --margin would tell more.",
    ]
