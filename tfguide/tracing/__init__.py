"""Report each file access of a process to an `AccessHandler`, before it happens."""
