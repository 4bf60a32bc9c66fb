"""Errors, files, git and the operating system. Nothing here knows about courses."""
