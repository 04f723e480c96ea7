"""The notebook structure that every generated `.ipynb` file shares."""

from nbformat import NotebookNode
from nbformat.v4 import new_notebook

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def create_notebook(cells: list[NotebookNode]) -> NotebookNode:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # random ids would make every export differ from the last
    language = {"name": "python", "pygments_lexer": "ipython3"}
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "language_info": language})
