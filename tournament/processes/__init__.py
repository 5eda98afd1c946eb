"""Starting, confining, timing and ending a process, and what passes to and from it."""
