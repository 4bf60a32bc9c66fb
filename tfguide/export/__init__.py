"""Export a lesson as a notebook or a script, from its converted page and its record."""
