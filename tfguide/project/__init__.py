"""A course's configuration, its lessons, their parsers and their dependencies."""
