//! The kinds of harm that a visitor's text can do.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hazard {
    /// A quote changes the statement.
    Sql,
    /// A tag runs in the reader's browser.
    Markup,
    /// A link to the app leads to another site.
    Redirect,
    /// `..` leads to another file.
    Path,
    /// The visitor picks the value, however harmless its form.
    Choice,
}
