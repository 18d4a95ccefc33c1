//! CFML text to plain facts, for wheels-lsp.
