//! App discovery, file plans and the index of wheels-lsp.
