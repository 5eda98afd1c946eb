"""The built-in scenarios, registered through the same hook as anyone else's."""
