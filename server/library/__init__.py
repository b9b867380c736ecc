"""World files on disk: finding them, reading them, and saying what is wrong with them."""

from .files import FileProblem, FileProblems
from .shelf import Shelf
from .worlds import load_world

__all__ = ["FileProblem", "FileProblems", "Shelf", "load_world"]
