"""Adapters to the tools that drive tfguide: MkDocs, its live preview, Zensical and pytest."""
