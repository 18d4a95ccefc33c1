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

impl Surface {
    /// For a verb that agents are not offered.
    pub const FOR_PEOPLE: &[Self] = &[Self::Cli, Self::Lsp, Self::Palette];
    pub const ALL: &[Self] = &[Self::Cli, Self::Mcp, Self::LuceeMcp, Self::Lsp, Self::Palette];
}
