//! The places where a verb can be offered.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Cli,
    Mcp,
    /// `mcp lucee`, which serves no app.
    LuceeMcp,
    /// The language server's `wheels.*` commands.
    Lsp,
    /// An editor's command palette.
    Palette,
}
