"""The only package that imports MkDocs. Its entry point is `TfguidePlugin`."""

from tfguide.integrations.mkdocs.plugin import TfguidePlugin as TfguidePlugin
