"""Stored records and outputs, their freshness, and the checkout into the course."""
