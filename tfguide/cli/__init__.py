"""The command line: `main`, and one module for each command, which it imports on use."""
