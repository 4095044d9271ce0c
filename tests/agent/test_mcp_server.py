import asyncio
import os

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from .parts import COMMAND, EX, values


async def converse(graph, log):
    arguments = [*COMMAND[1:], "mcp", str(graph), "--llm", "none"]
    server = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    async with stdio_client(server, log) as streams, ClientSession(*streams) as session:
        await session.initialize()
        tools = (await session.list_tools()).tools
        calls = [
            ("ask", {"question": "What is the team of Ada Quill?", "conversation": "one"}),
            ("ask", {"question": "And of Edda Wren?", "conversation": "one"}),
            ("query", {"sparql": "SELECT ?p { ?p a ex:Player } ORDER BY ?p", "max_rows": 2}),
            ("query", {"sparql": "DELETE WHERE { ?s ?p ?o }"}),
            ("find_entity", {"name": "wren"}),
            ("describe", {"term": "ex:ada"}),
            ("list_values", {"property": "ex:team", "containing": "otter"}),
            ("schema", {"about": "population"}),
        ]
        return tools, [await session.call_tool(*call) for call in calls]


def test_the_tools_through_the_sdks_client(club_file, tmp_path):
    with (tmp_path / "log").open("w") as log:
        tools, results = asyncio.run(converse(club_file, log))
    _, follow_up, rows, update, found, described, listed, schema = results
    assert [tool.name for tool in tools] == [
        "ask",
        "query",
        "find_entity",
        "describe",
        "list_values",
        "schema",
    ]
    assert 'ex:coach ex:cleo "Cleo Marsh"' in described.content[0].text
    assert listed.content[0].text.splitlines()[1:] == ["ex:otters (2)"]
    assert values(follow_up.structuredContent) == ["Herons"]
    assert values(rows.structuredContent) == ["Ada Quill", "Bruno Vale"]
    assert rows.structuredContent["cut"]
    assert update.isError
    assert "only reads" in update.content[0].text
    assert found.structuredContent["matches"][0]["iri"] == EX + "edda"
    assert "ex:population" in schema.content[0].text
    assert "ex:salary" not in schema.content[0].text
