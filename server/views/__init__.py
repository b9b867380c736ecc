"""The viewer filter. Pages, the API, the terminal and prompts see a game only through these."""

from .rulings import RulingView, view_ruling
from .scene import OptionView, SceneView, view_scene
from .sheet import SheetView, view_sheet

__all__ = ["OptionView", "RulingView", "SceneView", "SheetView", "view_ruling", "view_scene", "view_sheet"]
