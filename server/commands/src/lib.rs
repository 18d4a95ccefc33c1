//! The command registry of wheels-lsp.
