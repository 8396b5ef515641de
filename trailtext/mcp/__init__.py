"""Our tools for MCP clients, and other servers' tools for code."""
