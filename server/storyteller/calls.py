"""Checking a model's tool call, whatever its provider promised."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar, cast

from jsonschema import Draft202012Validator

from ..providers import Call, Provider, ProviderError, Reply, Request, Tool
from .prompts import conversation

_T = TypeVar("_T")


class BadCall(Exception):
    """The message says what was wrong with the model's answer."""

    def __init__(self, cause: str) -> None:
        # It quotes the model, whose JSON can hold characters that no database takes.
        super().__init__("".join(each if each.isprintable() else "?" for each in cause))


def choice(words: Collection[str], description: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(words), "description": description}


def parameters(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def calls_in(reply: Reply, tools: Sequence[Tool]) -> Sequence[Call]:
    """Its calls, or the one that it wrote out as text, as servers pass on a call that they cannot parse."""
    said = reply.text.rpartition("</think>")[2].partition("<think>")[0]  # a call that it only thought of is none
    written = None if reply.calls else re.search(r"\{.*\}", said, re.DOTALL)
    found = _object(written[0]) if written else None
    if found is None:
        return reply.calls
    if isinstance(found.get("name"), str):
        arguments = found.get("arguments", found.get("parameters", {}))
        return [Call(found["name"], arguments if isinstance(arguments, str) else json.dumps(arguments))]
    return [Call(tools[0].name, json.dumps(found))] if len(tools) == 1 else []


def arguments_of(call: Call, tool: Tool) -> tuple[dict[str, Any], dict[str, str]]:
    """The arguments that fit the tool's schema, and a complaint about each that does not.

    Keys that the schema lacks are dropped, so a model cannot slip in a number.
    """
    found = _object(call.arguments)
    if found is None:
        raise BadCall("its arguments were cut short, or were not a JSON object")
    known = {k: v for k, v in found.items() if k in tool.parameters["properties"] and v not in (None, "")}
    validator: Any = Draft202012Validator(tool.parameters)
    complaints: dict[str, str] = {}
    for error in validator.iter_errors(known):
        if not error.path:
            raise BadCall(error.message[:160])
        complaints[error.path[0]] = f"“{str(error.instance)[:60]}” is not one of the choices for {error.path[0]}"
    for name in tool.parameters["required"]:
        if name in complaints:
            raise BadCall(complaints[name])
    return {key: value for key, value in known.items() if key not in complaints}, complaints


def only_call(reply: Reply, tool: Tool) -> tuple[dict[str, Any], dict[str, str]]:
    """`arguments_of` the call that a reply had to make."""
    if reply.cut_at is not None:
        raise BadCall(f"its answer ran into the limit of {reply.cut_at} tokens")
    call = next((call for call in calls_in(reply, [tool]) if call.name == tool.name), None)
    if call is None:
        raise BadCall("it did not call the tool that it was given")
    return arguments_of(call, tool)


async def fill_in(
    provider: Provider, tool: Tool, prompt: str, read: Callable[[dict[str, Any]], _T], **values: Any
) -> _T:
    """What `read` makes of a form. Raises `BadCall` or `ProviderError` after a second try, which asks for JSON."""

    async def ask(as_json: bool) -> _T:
        request = Request(conversation(prompt, [], as_json=as_json, **values), [tool], "json" if as_json else "call")
        return read(only_call(await provider.complete(request), tool)[0])

    try:
        return await ask(as_json=False)
    except (BadCall, ProviderError) as error:
        if isinstance(error, ProviderError) and error.down:
            raise
        return await ask(as_json=True)


def _object(text: str) -> dict[str, Any] | None:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return cast("dict[str, Any]", found) if isinstance(found, dict) else None
