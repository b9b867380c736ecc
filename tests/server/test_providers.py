"""The two wires and each provider's ways, through the real client. tests/wire has replies from a real llama.cpp."""

import asyncio
import json
import time

import httpcore2
import httpx
import pytest
import respx

from rulebard.server.providers import Call, Connection, Message, ProviderError, Request, Tool
from rulebard.server.providers.caller import Caller
from rulebard.server.providers.endpoint import Endpoint
from rulebard.server.providers.interface import Usage
from rulebard.server.providers.lessons import Lessons
from rulebard.server.providers.presets import PRESETS
from rulebard.server.storyteller.calls import BadCall, only_call
from support import MODEL_KEY, MODEL_URL, ROOT, Model, answer, call, story

ABILITY = {"type": "string", "enum": ["fireball", "shield"]}
TOOL = Tool("use_ability", "Use one", {"type": "object", "properties": {"ability": ABILITY}, "required": ["ability"]})
LINE = [Message("system", "You judge."), Message("user", "I cast fireball at the goblins.")]
JUDGE, JSON, TELL = Request(LINE, [TOOL], "call"), Request(LINE, [TOOL], "json"), Request(LINE, [TOOL])
FIREBALL = Call("use_ability", '{"ability": "fireball"}')
SSE = {"content-type": "text/event-stream"}


class Line(Model):
    """One connection to a mocked endpoint, and the meter of its calls."""

    def __init__(self, router):
        super().__init__()
        self.router, self.outcomes = router, []
        self.to()

    def to(self, preset=None, **more):
        address = PRESETS[preset].base_url if preset else MODEL_URL
        self.connection = Connection(model="m", base_url=address, api_key=MODEL_KEY, **more)
        self.lessons = Lessons(self.connection)
        self.route = self.router.post(url__startswith=address).mock(side_effect=self)

    async def begin(self, _):
        async def end(outcome):
            self.outcomes.append(outcome)

        return end

    def ask(self, request, *replies, stream=False, seconds=30):
        async def asking():
            endpoint = Endpoint(self.connection, 10)
            caller = Caller(endpoint, self.lessons, self, seconds, None)
            try:
                if not stream:
                    return await caller.complete(request)
                async for piece in caller.stream(request):
                    self.shown.append(piece)
                return self.shown.pop()
            finally:
                await endpoint.aclose()

        self.will(*replies)
        self.shown = []
        return asyncio.run(asking())

    def fails(self, request, *replies, **how):
        with pytest.raises(ProviderError) as failure:
            self.ask(request, *replies, **how)
        assert failure.value.down, "the caller has already tried all that there is"
        return str(failure.value)


@pytest.fixture
def line():
    with respx.mock(using="httpcore2", assert_all_called=False) as router:
        line = Line(router)
        yield line
    assert not line.replies
    assert len(line.outcomes) == len(line.requests), "every request passes the meter"


def wire(name):
    headers = SSE if name.endswith(".sse") else {"content-type": "application/json"}
    return httpx.Response(int(name.split(".")[1]), headers=headers, content=(ROOT / "tests/wire" / name).read_bytes())


def events(*pieces):
    lines = (piece if isinstance(piece, str) else f"data: {json.dumps(piece)}" for piece in pieces)
    return httpx.Response(200, headers=SSE, text="".join(f"{each}\n\n" for each in lines))


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def piece(name=None, arguments=None, **more):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **more}])


def refusal(message, status=400, headers=None, **more):
    return httpx.Response(status, json={"error": {"message": message, **more}}, headers=headers)


def called():
    return answer(call("use_ability", ability="fireball"))


def written():
    return answer(text='{"ability": "fireball"}', finish="stop")


def response(*output, status="completed", **more):
    return {"status": status, "output": output, **more}


@pytest.mark.parametrize(
    "name",
    [
        "tool_required.200.json",
        "tool_required_stream.200.sse",
        "responses_tool.200.json",
        "responses_tool_stream.200.sse",
    ],
)
def test_a_real_servers_call(line, name):
    line.to(wire="responses" if name.startswith("responses") else "chat")
    reply = line.ask(JUDGE, wire(name), stream=name.endswith(".sse"))
    assert (reply.calls, reply.cut_at, reply.usage.prompt > 100, reply.usage.reply > 10) == (
        [FIREBALL],
        None,
        True,
        True,
    )
    assert line.requests[0]["tool_choice"] == "required", "a choice by name is ignored by some servers"


def test_a_real_servers_json(line):
    reply = line.ask(JSON, wire("json_schema.200.json"))
    assert (json.loads(reply.text), reply.usage) == ({"action": "fireball"}, Usage(29, 14, 9))
    assert line.requests[0]["response_format"]["json_schema"] == {"name": TOOL.name, "schema": TOOL.parameters}


def test_a_real_servers_call_of_another_tool_than_was_named_is_no_answer(line):
    with pytest.raises(BadCall, match="did not call the tool"):
        only_call(line.ask(JUDGE, wire("tool_named.200.json")), Tool("skill_check", "", TOOL.parameters))


def test_a_real_servers_call_that_is_cut_short_names_the_limit(line):
    line.to(max_tokens=17)
    with pytest.raises(BadCall, match="the limit of 17 tokens"):
        only_call(line.ask(JUDGE, wire("tool_truncated.200.json")), TOOL)


@pytest.mark.parametrize(("kind", "name"), [("chat", "text_stream"), ("responses", "responses_text_stream")])
def test_a_real_servers_prose_comes_in_pieces_and_is_known_to_be_cut(line, kind, name):
    line.to(wire=kind, max_tokens=8)
    reply = line.ask(TELL, wire(f"{name}.200.sse"), stream=True)
    assert (len(line.shown), "".join(line.shown), reply.cut_at) == (8, reply.text, 8)


@pytest.mark.parametrize("stream", [False, True])
def test_a_real_servers_full_context_is_named_and_later_prompts_fit(line, stream):
    said = line.fails(JUDGE, wire(f"err_context{'_stream' * stream}.400.json"), stream=stream)
    assert "the prompt is too long for m" in said and "4096 tokens" in said
    assert (line.lessons.room, line.lessons.quirks) == (4096 - 1024, set())
    assert "a context of 4,096 tokens, not the 16,384" in line.lessons.warning


@pytest.mark.parametrize(
    ("preset", "sent"),
    [
        (None, {"max_tokens", "tool_choice", "temperature"}),
        ("openrouter", {"max_tokens", "tool_choice"}),
        ("ollama", {"max_tokens", "temperature"}),
        ("llama.cpp", {"max_tokens", "tool_choice", "temperature"}),
        ("lmstudio", {"max_tokens", "tool_choice", "temperature"}),
        ("vllm", {"max_tokens", "tool_choice", "temperature"}),
        ("gemini", {"max_tokens", "tool_choice"}),
        ("anthropic", {"max_tokens", "tool_choice"}),
        ("openai", {"max_completion_tokens", "tool_choice"}),
    ],
)
def test_each_provider_is_sent_only_what_it_takes(line, preset, sent):
    line.to(preset, wire="chat" if preset == "openai" else None)
    line.ask(JUDGE, called())
    assert set(line.requests[0]) == {"model", "messages", "tools", *sent}
    assert str(line.route.calls.last.request.url) == f"{line.connection.base_url}/chat/completions"
    assert "strict" not in json.dumps(line.requests[0])


def test_openai_is_asked_through_responses_and_keeps_nothing(line):
    line.to("openai")
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "A spell."}]}
    made = {"type": "function_call", "call_id": "c", "name": FIREBALL.name, "arguments": FIREBALL.arguments}
    reply = line.ask(JUDGE, httpx.Response(200, json=response(thought, made)))
    assert (reply.calls, reply.text, reply.thinking) == ([FIREBALL], "", "A spell.")
    assert str(line.route.calls.last.request.url) == "https://api.openai.com/v1/responses"
    assert line.requests[0] == {
        "model": "m",
        "input": [{"type": "message", "role": each.role, "content": each.content} for each in LINE],
        "max_output_tokens": 1024,
        "store": False,
        "tools": [{"type": "function", **vars(TOOL), "strict": False}],
        "tool_choice": "required",
    }
    said = {"type": "message", "content": [{"type": "output_text", "text": FIREBALL.arguments}]}
    assert line.ask(JSON, httpx.Response(200, json=response(said))).text == FIREBALL.arguments
    assert line.requests[1]["text"]["format"]["schema"] == TOOL.parameters


def test_responses_that_spent_its_limit_on_thinking_is_cut(line):
    line.to("openai")
    end = response(status="incomplete", incomplete_details={"reason": "max_output_tokens"})
    thought = {"type": "response.reasoning_summary_text.delta", "delta": "The secret is"}
    reply = line.ask(TELL, events(thought, {"type": "response.incomplete", "response": end}), stream=True)
    assert (line.shown, reply.text, reply.cut_at) == ([], "", 1024)


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        ({"type": "response.in_progress"}, "broke off before its end"),
        ({"type": "error", "message": "overloaded"}, "reported an error: overloaded"),
        ({"type": "response.failed", "response": response(status="failed", error={"message": "oops"})}, "oops"),
        (
            {
                "type": "response.incomplete",
                "response": response(status="incomplete", incomplete_details={"reason": "content_filter"}),
            },
            "declined to answer",
        ),
    ],
)
def test_responses_that_does_not_finish_gives_no_call(line, last, cause):
    line.to("openai")
    made = {"type": "response.output_item.done", "item": {"type": "function_call", "name": "rest", "arguments": "{}"}}
    assert cause in line.fails(TELL, events(made, last), stream=True)


@pytest.mark.parametrize(
    "pieces",
    [
        [piece("a", "{", index=0, id="x"), piece("b", "{}", index=1, id="y"), piece(None, "}", index=0)],
        [piece("a", "{", id="x"), piece("b", "{}", id="y"), piece(None, "}", id="x")],
        [piece("a", "{", id="x"), piece(None, "}"), piece("b", "{}", id="y")],
        [piece("a", "{}", index=0, id="x"), piece("b", "{}", index=0, id="y")],
        [piece("a", {}), piece("b", "{}")],
        [
            piece("a", "{}", id="x"),
            delta(tool_calls=[{"extra_content": {"google": {"thought_signature": "abc"}}}]),
            piece("b", "{}", id="y"),
        ],
    ],
    ids=["by index", "by id", "the latest", "every index 0", "no key at all", "a signature alone"],
)
def test_streamed_calls_are_put_together_and_known_by_their_presence(line, pieces):
    reply = line.ask(TELL, events(": keep-alive", *pieces, delta("stop")), stream=True)
    assert reply.calls == [Call("a", "{}"), Call("b", "{}")]


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
def test_thinking_never_reaches_the_text(line, field):
    reply = line.ask(TELL, events(delta(**{field: "The mayor did it."}), delta("stop", content="Rain.")), stream=True)
    assert (line.shown, reply.text, reply.thinking) == (["Rain."], "Rain.", "The mayor did it.")
    message = {field: FIREBALL.arguments, "content": [{"type": "thinking"}, {"type": "text", "text": "Hm."}]}
    reply = line.ask(JUDGE, httpx.Response(200, json={"choices": [{"message": message, "finish_reason": "stop"}]}))
    assert (reply.text, reply.calls) == ("Hm.", [])


def test_a_call_that_was_only_thought_of_is_none(line):
    text = '<think>Perhaps {"ability": "shield"}? No.</think>{"ability": "fireball"}'
    assert only_call(line.ask(JUDGE, answer(text=text, finish="stop")), TOOL)[0] == {"ability": "fireball"}


@pytest.mark.parametrize(
    ("reply", "stream", "cause"),
    [
        (lambda: events(piece("a", "{}", index=0), "data: [DONE]"), True, "broke off before its end"),
        (lambda: events(delta(content="Hi"), {"error": {"message": "upstream died"}}), True, "upstream died"),
        (lambda: events(delta("error", content="Hi")), True, "broke off before its end"),
        (lambda: events("data: {nonsense"), True, "did not answer as a Chat Completions endpoint does"),
        (lambda: answer(call("a"), finish=None), False, "broke off before its end"),
        (lambda: answer(text="", finish="content_filter"), False, "declined to answer"),
        (lambda: httpx.Response(200, json={"choices": [{"error": {"message": "no host"}}]}), False, "no host"),
        (lambda: refusal("Add credits", 402), False, "no credit left (HTTP 402: Add credits)"),
        (lambda: refusal("Pay up", 429, type="insufficient_quota"), False, "no credit left"),
        (lambda: refusal("Slow down", 429, {"retry-after": "90"}), False, "rate limit"),
        (lambda: httpx.Response(403, json=[{"error": {"message": f"Not {MODEL_KEY}"}}]), False, "(HTTP 403: Not …)"),
    ],
)
def test_what_a_second_try_cannot_mend_is_named_after_one(line, reply, stream, cause):
    assert cause in line.fails(TELL, reply(), stream=stream)


@pytest.mark.parametrize(
    "fault", [lambda: refusal("busy", 503), lambda: refusal("busy", 429), lambda: httpcore2.RemoteProtocolError("lost")]
)
def test_a_passing_fault_is_tried_once_more_and_only_once(line, fault):
    assert line.ask(JUDGE, fault(), called()).calls == [FIREBALL]
    line.fails(JUDGE, fault(), fault())
    assert [bool(outcome.error) for outcome in line.outcomes] == [True, False, True, True]


def test_a_retry_waits_as_it_is_told_but_not_past_the_deadline(line):
    began = time.monotonic()
    line.ask(JUDGE, refusal("busy", 429, {"retry-after": "1"}), called())
    assert time.monotonic() - began >= 1
    assert "rate limit" in line.fails(JUDGE, refusal("busy", 429, {"retry-after": "10"}), seconds=5)


def test_a_stream_that_never_ends_is_stopped_at_the_deadline(line):
    async def drip():
        while True:
            yield f": keep-alive\n\ndata: {json.dumps(delta(reasoning='hm '))}\n\n".encode()
            await asyncio.sleep(0.02)

    said = line.fails(TELL, httpx.Response(200, headers=SSE, content=drip()), stream=True, seconds=1.5)
    assert "within the 1.5 seconds that a turn may take" in said and line.outcomes[0].reply.thinking


@pytest.mark.parametrize(
    ("objection", "gone", "added"),
    [
        ("`temperature` is deprecated for this model", {"temperature"}, set()),
        ('tool_choice: type "any" is not supported for this model', {"tool_choice"}, set()),
        ("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'", {"max_tokens"}, {"max_completion_tokens"}),
        ("Function tools with reasoning_effort are not supported", set(), {"reasoning_effort"}),
        ("Extra inputs are not permitted: stream_options", {"stream_options"}, set()),
    ],
)
def test_a_parameter_that_is_objected_to_is_changed_for_good(line, objection, gone, added):
    line.ask(JUDGE, refusal(objection), story(call("a")), stream=True)
    line.ask(JUDGE, story(call("a")), stream=True)
    first, second, third = map(set, line.requests)
    assert (first - second, second - first, third) == (gone, added, second)


def test_where_tools_are_refused_json_is_asked_for_and_later_turns_do_not_find_it_out_again(line, monkeypatch):
    line.ask(JUDGE, refusal("m does not support tools"), written())
    assert only_call(line.ask(JUDGE, written()), TOOL)[0] == {"ability": "fireball"}
    assert [("tools" in sent, "response_format" in sent) for sent in line.requests[1:]] == [(False, True)] * 2
    assert json.dumps(TOOL.parameters) in line.prompt()
    monkeypatch.setattr("rulebard.server.providers.lessons.KEPT_SECONDS", -1)
    line.lessons.learn("no_call")
    line.ask(JUDGE, called())
    assert line.tools(), "in time it is given another chance"


def test_a_server_that_takes_a_forced_call_but_no_offer_keeps_the_one(line):
    objection = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
    line.ask(TELL, refusal(objection), story("Rain."), stream=True)
    line.ask(TELL, story("Sun."), stream=True)
    line.ask(JUDGE, called())
    assert ["tools" in sent for sent in line.requests] == [True, False, False, True]


def test_a_server_that_drops_tools_without_a_word_is_found_out(line):
    for reply in (answer(text="Boom!", finish="stop"), answer(text="What a", finish="length"), written()):
        line.ask(JUDGE, reply)
    assert ["tools" in sent for sent in line.requests] == [True, True, False]


def test_nothing_is_learned_from_a_refusal_that_no_remedy_mends(line):
    assert "API key not valid" in line.fails(JUDGE, *(refusal("API key not valid") for _ in range(3)))
    assert line.lessons.quirks == set()


def test_anthropic_ignores_a_schema_so_it_goes_in_the_one_system_message(line):
    line.to("anthropic")
    line.ask(JSON, written())
    system, user = line.requests[0]["messages"]
    assert "response_format" not in line.requests[0] and json.dumps(TOOL.parameters) in system["content"]
    assert (system["role"], user["content"]) == ("system", LINE[1].content)


@pytest.mark.parametrize(
    ("text", "counted", "warns"),
    [("goblin " * 5000, 4096, True), ("goblin " * 5000, 7000, False), ("гоблин " * 5000, 7000, False)],
    ids=["cut", "whole", "whole, in a script of more bytes"],
)
def test_far_fewer_prompt_tokens_than_were_sent_is_a_warning(line, text, counted, warns):
    usage = {"choices": [], "usage": {"prompt_tokens": counted, "completion_tokens": 1}}
    line.ask(Request([Message("user", text)]), events(delta("stop", content="Hm."), usage), stream=True)
    assert ("cutting prompts short" in line.lessons.warning) is warns
