"""Run a downloaded notebook as a reader would: in a real Jupyter kernel, in an empty directory."""

import nbformat
from nbclient import NotebookClient
from support import create_environment


def read_notebook(file):
    notebook = nbformat.reads(file.read_text("utf-8"), nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    return notebook


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def run_in_kernel(notebook, directory):
    """Return all that it printed. An error in any cell is raised."""
    client = NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(directory)}})
    client.execute(env=create_environment())
    return "".join(output.get("text", "") for output in outputs(notebook))
