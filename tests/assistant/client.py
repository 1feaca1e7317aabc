"""The SDK's client on the real `kg2rdf mcp` process, for tests that are not async."""

import contextlib
import json
import os

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kg2rdf.assistant.bounds import MOST_CHARACTERS
from tests.support import COMMAND


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def start(self, name, /, **arguments):
        return self._portal.start_task_soon(self._client.call_tool, name, arguments)

    def call(self, name, /, **arguments):
        """The structured result, which must be bounded and the same as its text."""
        result = self.start(name, **arguments).result()
        (block,) = result.content
        assert not result.is_error, block.text
        assert len(block.text) <= MOST_CHARACTERS
        assert json.loads(block.text) == result.structured_content
        return result.structured_content

    def error(self, name, /, **arguments):
        result = self.start(name, **arguments).result()
        assert result.is_error, result
        return result.content[0].text


@contextlib.contextmanager
def assistant(root, *options, **client_options):
    arguments = [*COMMAND[1:], "mcp", "--root", str(root), *map(str, options)]
    process = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(
            Client(process, read_timeout_seconds=120, **client_options)
        ) as client,
    ):
        yield Assistant(portal, client)
