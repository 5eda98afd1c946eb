"""Moodle gives each submission a folder, such as `Ann Ash_7101_assignsubmission_file`.

The number is a participant's, for that assignment only, or else a group's. Whoever is in no group
is in the default one, which has no number.
"""

from tournament.submissions.courses.system import CourseSystem

MOODLE = CourseSystem(
    "Moodle",
    r"(?P<name>[^/]+?)(?:_(?P<id>\d*))?_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.*)",
    takes_feedback=True,
    has_internal_ids=True,
    has_lasting_ids=False,
)
