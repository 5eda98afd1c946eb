"""What each route answers. app.py lists them, with who may use each."""
