//! The language server.

pub fn serve() -> u8 {
    0
}
