"""Render records as a site, through a Python-Markdown extension that any site builder can use."""
