//! The MCP server of wheels-lsp.
