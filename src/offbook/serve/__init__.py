"""The chat and MCP servers."""
