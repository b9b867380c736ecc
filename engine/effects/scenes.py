"""Arriving somewhere."""

from ..referee import Event, Referee
from ..rules.adventure import Scene
from ..rulings import Arrived, Refused, Told
from ..sheet.build import build_actor
from ..sheet.sheet import Sheet
from .clock import refill_uses
from .conditions import dismiss, happen


def enter(referee: Referee, who: str, scene_id: str) -> None:
    adventure = referee.adventure
    if adventure is None or scene_id not in adventure.scene:
        raise Refused("no_such_scene", f"this story has no scene “{scene_id}”")
    scene, story = adventure.scene[scene_id], referee.state.story
    again = scene.id in story.visited
    met = {
        person.id: build_actor(referee.world, person.id, person.name, "foe" if person.hostile else "neutral", person)
        for person in (adventure.person[name] for name in scene.people)
        if person.id not in referee.state.actors
    }
    referee.change(actors={**referee.state.actors, **met})
    referee.change_story(visited=story.visited if again else (*story.visited, scene.id))
    arrive(referee, who, scene.id, scene.title, safe=scene.safe, ending=scene.ending)
    for text in describe(scene, referee.sheet(who), again=again):
        referee.note(Told(voice="story", text=text))


def arrive(referee: Referee, who: str, scene: str | None, title: str, *, safe: bool, ending: bool) -> None:
    referee.change_story(scene=scene, title=title, safe=safe, gifted={}, ended=ending or referee.state.story.ended)
    referee.change_story(defeat=None if referee.heroes() else referee.state.story.defeat)
    for actor in referee.state.actors.values():
        if actor.passing and actor.side != "party":
            dismiss(referee, actor.id)
    referee.note(Arrived(title=title, ending=ending))
    for actor in referee.state.actors:
        refill_uses(referee, actor, {"scene"})
    happen(referee, Event("enter", who, (scene,) if scene else ()))


def describe(scene: Scene, onlooker: Sheet, *, again: bool) -> list[str]:
    """The scene's text as things now stand."""
    opening = scene.again if again and scene.again else scene.text
    return [opening, *(passage.text for passage in scene.more if onlooker.holds(passage.needs))]
