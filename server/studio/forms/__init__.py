"""What the Studio's forms are built from: the shape of every definition, and each world's own options."""

from .options import Option, options_of
from .shapes import Forms, forms

__all__ = ["Forms", "Option", "forms", "options_of"]
