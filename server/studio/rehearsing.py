"""Running the scenarios that a world keeps."""

from ...engine.record import Record
from ...engine.rehearsal import Scenario, ScenarioError, rehearse
from .editions import Edition, Flawed


class Rehearsed(Record):
    name: str
    failures: tuple[str, ...] = ()


def rehearsed(edition: Edition, scenario: Scenario) -> Rehearsed:
    if edition.problems:
        return Rehearsed(name=scenario.name, failures=("it cannot be run until the world's problems are put right",))
    try:
        return Rehearsed(name=scenario.name, failures=tuple(rehearse(edition.world, scenario).failures))
    except ScenarioError as error:
        return Rehearsed(name=scenario.name, failures=(str(error),))


def rehearse_all(edition: Edition) -> list[Rehearsed]:
    if edition.flaws:
        raise Flawed("unsound", edition.flaws)
    return [rehearsed(edition, scenario) for scenario in edition.scenarios]
