"""`realm mcp`: serve the index to an assistant."""

from realm_cli.cli.common import IndexOption, reported_errors
from realm_cli.cli.options import ModelOption, ServerOption


def mcp(model: ModelOption = None, server: ServerOption = None, index: IndexOption = None) -> None:
    """Serve search, ask, ask_each, read and status to an MCP client, over standard input and output."""
    with reported_errors(as_json=False):
        from realm_cli.mcp_server import new_server

        new_server(index=index, model=model, server=server).run()
