//! Editor features of wheels-lsp.
