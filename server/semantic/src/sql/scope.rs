//! The tables that one part of a statement can name, and what a column's name means among them.

use super::names::ResultColumn;

/// The columns of a table, of a subquery or of a result.
#[derive(Debug, Clone, Default)]
pub struct Columns {
    pub all: Vec<ResultColumn>,
    /// Whether there are no others.
    pub complete: bool,
}

impl Columns {
    pub fn get(&self, name: &str) -> Option<&ResultColumn> {
        self.all.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    pub fn extend(&mut self, more: &Self) {
        self.all.extend(more.all.iter().cloned());
        self.complete &= more.complete;
    }
}

/// One item of `FROM`.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Its alias, or else its table's name.
    pub name: String,
    /// The table of the schema, if it is one.
    pub table: Option<String>,
    pub columns: Columns,
}

#[derive(Default)]
pub struct Scope {
    pub sources: Vec<Source>,
    /// The names that `SELECT` makes up. Databases differ in which clauses see them, so all do.
    pub aliases: Vec<String>,
    /// Whether something that could not be read may add sources or aliases.
    pub is_open: bool,
}

pub enum Found<'a> {
    Column(&'a ResultColumn),
    /// An alias, a column of several sources, or one that an unknown source may have.
    Unsettled,
    Nothing,
}

/// Looks from the innermost scope outward.
pub fn column<'a>(scopes: &'a [Scope], name: &str) -> Found<'a> {
    for scope in scopes.iter().rev() {
        let found: Vec<_> = scope.sources.iter().filter_map(|source| source.columns.get(name)).collect();
        let is_alias = scope.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(name));
        let may_have_it = scope.is_open || scope.sources.iter().any(|source| !source.columns.complete);
        match found[..] {
            [first, ..] if !is_alias && found.iter().all(|other| *other == first) => return Found::Column(first),
            [] if !is_alias && !may_have_it => {}
            _ => return Found::Unsettled,
        }
    }
    // A source's name alone stands for its whole row.
    if scopes.is_empty() || source(scopes, name).is_some() { Found::Unsettled } else { Found::Nothing }
}

pub fn source<'a>(scopes: &'a [Scope], name: &str) -> Option<&'a Source> {
    sources(scopes).find(|source| source.name.eq_ignore_ascii_case(name))
}

/// The innermost first.
pub fn sources(scopes: &[Scope]) -> impl Iterator<Item = &Source> {
    scopes.iter().rev().flat_map(|scope| &scope.sources)
}
