"""YAML as JSON's values. libyaml parses it, and scalars are read by YAML 1.2's core schema, as editors read them.

PyYAML's own loader follows 1.1, where `no` is false, `1:30` is 90, and of two equal keys the last wins unseen.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, cast

import yaml

MAX_NESTING = 64
TOO_DEEP = f"it nests too deep: the limit is {MAX_NESTING} levels"
FENCE = "take out the lines of ``` around it"
MAX_REPEATED = 2_000_000  # what aliases may add, in characters
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?:(?P<whole>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)\Z"
)
_TEXT = "tag:yaml.org,2002:str"
_yaml: Any = yaml  # its stubs leave events untyped

Lines = dict[tuple[int, str | int], int]
"""The line of each key or entry, by the `id` of what holds it."""


class BadYaml(Exception):
    def __init__(self, place: str, cause: str) -> None:
        super().__init__(cause)
        self.place = place


def parse_yaml(content: bytes) -> tuple[Any, Lines]:
    try:
        reader = _Reader(_yaml.parse(content, yaml.CSafeLoader))
        return reader.document(), reader.lines
    except yaml.MarkedYAMLError as error:
        mark: Any = error.problem_mark
        begun = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
        cause = _advice(content, error) or f"{error.problem}{begun}"
        cause += _odd_space(content)
        raise BadYaml(f"line {mark.line + 1}, column {mark.column + 1}", f"not valid YAML: {cause}") from None
    except yaml.YAMLError as error:
        cause = "it has a control character" if "control" in str(error) else "not UTF-8 text: save the file as UTF-8"
        raise BadYaml(f"byte {getattr(error, 'position', 0)}", cause) from None


def write_yaml(value: Any) -> str:
    """Text that either version of YAML would read as something else is quoted."""
    return yaml.dump(value, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=110)


class _Reader:
    def __init__(self, events: Iterator[Any]) -> None:
        self.lines: Lines = {}
        self._events, self._anchors = events, dict[str, tuple[Any, int]]()
        self._size = self._repeated = 0

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), 0)
                if found is not None and value is not None:
                    raise _fault(event, "a second document starts here: keep one to a file, with entries in a list")
                found = value if found is None else found
        return found

    def _value(self, event: Any, depth: int) -> Any:
        kind, start = event.__class__, self._size
        if kind is yaml.AliasEvent:
            return self._alias(event)
        if event.tag not in (None, _TEXT):
            raise _fault(event, "tags are not read: put text that starts with ! in quotes")
        self._size += 8
        if kind is yaml.ScalarEvent:
            self._size += len(event.value)
            value = event.value if event.style or event.tag else _plain(event.value)
        elif depth >= MAX_NESTING:
            raise _fault(event, TOO_DEEP)
        else:
            value = self._list(depth + 1) if kind is yaml.SequenceStartEvent else self._object(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - start
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise _fault(event, f"nothing above is marked &{event.anchor}: put text that starts with * in quotes")
        value, size = self._anchors[event.anchor]
        self._size, self._repeated = self._size + size, self._repeated + size
        if self._repeated > MAX_REPEATED:
            raise _fault(event, f"aliases can repeat at most {MAX_REPEATED:,} characters")
        return deepcopy(value)

    def _list(self, depth: int) -> list[Any]:
        entries: list[Any] = []
        while (event := next(self._events)).__class__ is not yaml.SequenceEndEvent:
            self.lines[id(entries), len(entries)] = event.start_mark.line + 1
            entries.append(self._value(event, depth))
        return entries

    def _object(self, depth: int) -> dict[str, Any]:
        """A key is text, as in JSON, even if it looks like a number."""
        fields, merged = dict[str, Any](), list[Any]()
        while (event := next(self._events)).__class__ is not yaml.MappingEndEvent:
            if event.__class__ is not yaml.ScalarEvent:
                raise _fault(event, "a key must be plain text: put text that starts with [ or { in quotes")
            key, value = event.value, self._value(next(self._events), depth)
            self._size += len(key)
            if key in fields:
                raise _fault(event, f"the key “{key}” is given twice, first on line {self.lines[id(fields), key]}")
            if key == "<<" and not event.style:
                merged += cast("list[Any]", value) if isinstance(value, list) else [value]
                if not all(isinstance(each, dict) for each in merged):
                    raise _fault(event, "<< takes the alias of an entry with keys, or a list of such")
            elif key != "$schema":
                fields[key], self.lines[id(fields), key] = value, event.start_mark.line + 1
        for each in merged:
            fields |= {key: value for key, value in each.items() if key not in fields}
        return fields


def _plain(text: str) -> Any:
    if (number := _NUMBER.match(text)) is None:
        return _WORDS.get(text, text)
    return int(text) if number["whole"] else int(text, 0) if number["based"] else float(text)


def _fault(event: Any, cause: str) -> BadYaml:
    return BadYaml(f"line {event.start_mark.line + 1}, column {event.start_mark.column + 1}", cause)


def _advice(content: bytes, error: yaml.MarkedYAMLError) -> str | None:
    mark: Any = error.problem_mark
    line = "".join(content.decode("utf-8-sig", "replace").splitlines()[mark.line : mark.line + 1])
    before, rest, problem = line[: mark.column], line[mark.column :].strip(), error.problem or ""
    if line.startswith("```"):
        return FENCE
    if "tab" in problem or line[mark.column : mark.column + 1] == "\t":
        return "indent with spaces, not tabs"
    if rest[:1] in ("@", "`", "%", "-") and "scanning a" not in (error.context or "") and before.strip():
        example = re.split(r"[,\]}]| #", rest)[0].strip()[:40]
        return f'text that starts with {rest[0]} needs quotes, as in "{example}"'
    if "nesting" in problem:
        return TOO_DEEP
    if "mapping values" in problem:
        return "put text that has a colon and a space in quotes, or check how this line is indented"
    if "alias" in (error.context or "") or "anchor" in (error.context or ""):
        return "put text that starts with * or & in quotes"
    return None


def _odd_space(content: bytes) -> str:
    """Text copied from a web page has spaces that look like any other."""
    found = re.search(rb"(?m)(^ *-?|:)\xc2\xa0", content)
    line = found and content.count(b"\n", 0, found.start()) + 1
    return f". Line {line} has a no-break space: type an ordinary one" if line else ""


class _Writer(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _write_text(writer: Any, text: str) -> Any:
    needs_quotes = not text.replace("\n", "").isprintable() or _NUMBER.match(text)
    return writer.represent_scalar(_TEXT, text, '"' if needs_quotes else "|" if "\n" in text else None)


def _write_many(writer: Any, many: Any) -> Any:
    """A few plain values go on one line."""
    is_object = hasattr(many, "values")
    values: Any = many.values() if is_object else many
    short = not any(isinstance(each, dict | list) for each in values) and len(str(many)) < 80
    write = writer.represent_mapping if is_object else writer.represent_sequence
    return write(f"tag:yaml.org,2002:{'map' if is_object else 'seq'}", many, short)


for _kind, _write in ((str, _write_text), (dict, _write_many), (list, _write_many)):
    cast("Any", _Writer).add_representer(_kind, _write)
