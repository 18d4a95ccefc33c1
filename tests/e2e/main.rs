//! Drives the built binary as users do.

mod support;
