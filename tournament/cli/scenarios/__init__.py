"""The built-in scenarios' commands, registered as a plugin."""
