"""`tournament grades`: how each student did, their points, and the teacher's gradebook."""
