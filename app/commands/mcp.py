"""`podfacts mcp`."""

from ...core.archive import Archive


def mcp() -> None:
    """Let an assistant read the archive: an MCP server on standard input and output."""
    from ..mcp.server import build_server

    build_server(Archive.at()).run("stdio")
