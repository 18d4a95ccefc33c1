//! The command line of wheels-lsp.
