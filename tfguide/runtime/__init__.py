"""The code that runs in a snippet's own process."""
