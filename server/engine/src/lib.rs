//! Runs CFML on a private Lucee, for wheels-lsp.
