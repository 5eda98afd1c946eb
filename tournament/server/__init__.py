"""`tournament serve`: a contest in the browser. site.py is the best file to read first."""
