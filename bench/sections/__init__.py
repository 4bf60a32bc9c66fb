"""One module for each section, with a `run(repeat)` that prints its tables."""
