"""`offbook mcp`, with the official client: once over stdio, and otherwise in this process."""

import asyncio
import json
import os
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

import offbook
from offbook.cartridge.memory import Memories
from offbook.serve.mcp import PERSONA_URI, McpSettings, open_server
from tests.support.cartridges import write_cartridge

READING = {"search", "recall", "list_memories"}


@pytest.fixture
def keeper(tmp_path):
    return write_cartridge(tmp_path / "keeper")


def asking(path, ask, **settings):
    async def connected(server):
        async with Client(server) as client:
            return await ask(client)

    with open_server(McpSettings(card=offbook.load(path), **settings)) as server:
        return asyncio.run(connected(server))


def call(path, tool, arguments, **settings):
    return asking(path, lambda client: client.call_tool(tool, arguments), **settings)


def contents(result, field="memories"):
    assert not result.is_error, result.content
    return [each["content"] for each in result.structured_content[field]]


def test_a_client_gets_the_persona_search_and_memory_over_stdio(keeper):
    async def converse():
        arguments = ["-m", "offbook", "mcp", str(keeper), "--user", "Sam"]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server, read_timeout_seconds=120) as client:
            [persona] = (await client.get_prompt("persona")).messages
            [resource] = (await client.read_resource(PERSONA_URI)).contents
            assert "Orla is a lock keeper" in persona.content.text == resource.text

            assert (await client.call_tool("search", {})).is_error
            found = await client.call_tool("search", {"query": "When does the lock shut?"})
            assert "at dusk" in contents(found, "hits")[0]

            await client.call_tool("remember", {"content": "I keep bees."})
            added = await client.call_tool("remember", {"content": "My sister is called Ines."})
            asked = {"query": "What is my sister called?"}
            assert contents(await client.call_tool("recall", asked)) == [
                "My sister is called Ines."
            ]

            await client.call_tool("forget", {"ids": [added.structured_content["memory"]["id"]]})
            assert contents(await client.call_tool("recall", asked)) == []

    asyncio.run(converse())

    assert [m.content for m in Memories(offbook.load(keeper), "Sam").all()] == ["I keep bees."]


def test_standard_output_holds_only_the_protocol(keeper):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    }
    searching = {"name": "search", "arguments": {"query": "fill_time"}}
    command = [sys.executable, "-m", "offbook", "mcp", keeper]
    environment = os.environ | {"OFFBOOK_CACHE": str(keeper.parent / "no index yet")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}

    with subprocess.Popen(command, env=environment, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline()) if "id" in message else None

        try:
            greeted = send(id=1, method="initialize", params=hello)
            send(method="notifications/initialized")
            print("not JSON", file=server.stdin)
            found = send(id=2, method="tools/call", params=searching)
            rest, _ = server.communicate(timeout=60)
        finally:
            server.kill()

    assert greeted["result"]["serverInfo"]["name"] == "offbook"
    assert found["result"]["structuredContent"]["hits"][0]["name"] == "levels.fill_time"
    assert (rest, server.returncode) == ("", 0)


@pytest.mark.parametrize(
    ("memory", "tools"),
    [("write", READING | {"remember", "forget"}), ("read", READING), ("none", {"search"})],
)
def test_the_tools_follow_the_settings_and_say_which_write(keeper, memory, tools):
    offered = asking(keeper, lambda client: client.list_tools(), memory=memory).tools

    assert {tool.name for tool in offered} == tools
    assert {tool.name for tool in offered if tool.annotations.read_only_hint} == tools & READING


def test_a_card_offers_its_persona_and_no_tools(bench):
    bench.edit(bench.card, "the user", "{{user}}")

    async def ask(client):
        return await client.get_prompt("persona"), await client.list_tools()

    persona, offered = asking(bench.card, ask, user="Ines")

    assert 'Always call Ines "neighbour"' in persona.messages[0].content.text
    assert offered.tools == []


def test_a_client_reaches_only_the_memories_of_the_servers_user(keeper):
    hers = Memories(offbook.load(keeper), "Ana").add("I keep bees.")
    searching = {"query": "bees", "layer": "memory"}

    assert contents(call(keeper, "search", searching, user="Ana"), "hits") == [hers.content]
    assert contents(call(keeper, "search", searching, user="Bo"), "hits") == []
    assert contents(call(keeper, "list_memories", {"user": "Ana"}, user="Bo")) == []
    assert call(keeper, "forget", {"ids": [hers.id]}, user="Bo").is_error
    assert call(keeper, "forget", {"ids": [hers.id]}, user="Ana", memory="read").is_error
    assert call(keeper, "search", searching, user="Ana", memory="none").is_error
    assert contents(call(keeper, "list_memories", {}, user="Ana")) == [hers.content]


def test_recent_turns_set_the_mood(keeper):
    Memories(offbook.load(keeper), "User").add("When I'm upset, just give me the facts.")
    quarrel = ["You never listen!", "This is useless, I'm furious with you!"]

    calm = call(keeper, "recall", {"query": "And the toll?"})
    heated = call(keeper, "recall", {"query": "And the toll?", "recent_turns": quarrel})

    assert (len(contents(calm)), len(contents(heated))) == (0, 1)
    assert heated.structured_content["mood"]["valence"] < 0


def test_memories_are_listed_newest_first_a_page_at_a_time(keeper):
    for number in range(4):
        Memories(offbook.load(keeper), "User").add(f"Note {number}.")

    page = call(keeper, "list_memories", {"limit": 2, "offset": 1})

    assert (contents(page), page.structured_content["total"]) == (["Note 2.", "Note 1."], 4)


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("search", {"query": " "}, "query"),
        ("search", {"query": "a" * 10_001}, "10000"),
        ("search", {"query": "toll", "layer": "lore"}, "'concept'"),
        ("search", {"query": "toll", "limit": 0}, "limit"),
        ("search", {"query": "toll", "layer": "memory", "language": "c"}, "do not apply"),
        ("remember", {"content": ""}, "content is empty"),
        ("remember", {"content": "I row.", "significance": 11}, "significance"),
        ("remember", {"content": "My password is hunter2."}, "key or a password"),
        ("forget", {"ids": []}, "ids"),
        ("forget", {"ids": ["abc"]}, "has the id 'abc'"),
    ],
)
def test_bad_arguments_get_an_error_that_names_the_cause(keeper, tool, arguments, cause):
    result = call(keeper, tool, arguments)

    assert result.is_error and cause in result.content[0].text
    assert not (keeper / "memory").exists()


def test_the_sdks_tracing_is_off(keeper):
    with open_server(McpSettings(card=offbook.load(keeper))) as server:
        assert set(map(type, server.middleware)) < set(map(type, type(server)().middleware))


def test_a_memory_folder_that_would_not_be_used_is_refused(bench, keeper):
    for arguments in ([bench.card], [keeper, "--no-memory"]):
        result = bench.run("mcp", *arguments, "--memory", "here", exit_code=2)
        assert result.stdout == "" and "--memory" in result.stderr
