"""The viewer filter. Pages, the API, the terminal and prompts see a game only through these."""

from .desk import DeskView, view_desk
from .option import OptionView
from .people import PersonView
from .rulings import RulingView, view_ruling
from .scene import SceneView, view_scene
from .sheet import SheetView, view_sheet

__all__ = [
    "DeskView",
    "OptionView",
    "PersonView",
    "RulingView",
    "SceneView",
    "SheetView",
    "view_desk",
    "view_ruling",
    "view_scene",
    "view_sheet",
]
