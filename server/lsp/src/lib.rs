//! The language server of wheels-lsp.
