"""Compare two sets of records, and report the changes that exceed numerical noise."""
