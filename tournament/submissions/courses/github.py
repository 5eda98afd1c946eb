"""GitHub Classroom clones each repository as `pig-submissions/pig-aash`, after a user or a team."""

from tournament.submissions.courses.system import CourseSystem

# It may have been zipped, and then renamed by a browser: pig-submissions (1).zip.
_SUBMISSIONS = r"submissions(?:[ (._-][^/]*)?/"

GITHUB_CLASSROOM = CourseSystem(
    "GitHub Classroom",
    rf"(?P<assignment>[^/]+)-{_SUBMISSIONS}"
    rf"(?P=assignment)-(?!{_SUBMISSIONS})(?P<name>[^/]+)/(?P<file>.*)",
)
