"""The data that the other layers exchange. Nothing here runs a snippet."""
