//! What the source does not show. A gap explains only the missing names that it could hold.

use std::sync::Arc;

use syntax::Span;

use crate::{Place, Source};

#[derive(Debug, Clone)]
pub struct Gap {
    pub cause: Cause,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Cause {
    /// `box.json` lists this plugin, and its folder is not there.
    PluginNotInstalled(String),
    /// The plugin's zip is damaged, too large, or holds no component.
    UnreadableZip,
    /// The file has a syntax error, or is past a limit of the parser.
    Unparsed(Arc<Source>),
    /// The path of an include is computed, or leads to no file of the app.
    UnknownInclude,
    MissingParent(String),
    /// This function of Wheels is given a value that the source does not settle.
    Computed(String),
    /// The code of this function is not known, and may declare anything.
    UnknownCall(String),
    /// The evaluator could not follow all of the code.
    NotFollowed,
    /// The model's table is not described at all.
    UnknownTable(String),
    /// The model's table is changed in a way that is not understood.
    PartlyKnownTable(String),
    /// The model chooses its table or its datasource while the app runs.
    ComputedTable,
    /// A route's name is computed, and holds these known parts.
    ComputedRouteName(Vec<String>),
}

impl Gap {
    /// At the file's first syntax error.
    pub fn unparsed(source: &Arc<Source>) -> Self {
        let span = source.errors().first().map(|error| error.span).unwrap_or_default();
        Self { cause: Cause::Unparsed(source.clone()), place: source.place(span) }
    }

    pub(crate) fn in_file(cause: Cause, path: &str) -> Self {
        Self { cause, place: Place { path: path.into(), span: Span::default(), line: 1 } }
    }

    /// Whether a function or a route of this name could be in the gap.
    pub fn may_hold(&self, name: &str) -> bool {
        match &self.cause {
            Cause::Unparsed(source) => source.has_in_damage(name) || may_lack_more_than_its_damage(source),
            Cause::ComputedRouteName(parts) => parts.iter().all(|part| name.to_lowercase().contains(part)),
            _ => true,
        }
    }

    pub fn is_about_table(&self) -> bool {
        matches!(self.cause, Cause::UnknownTable(_) | Cause::PartlyKnownTable(_) | Cause::ComputedTable)
    }
}

/// The file was not read, stops short, or may have lost a reference to another file.
fn may_lack_more_than_its_damage(source: &Source) -> bool {
    source.skipped().is_some()
        || source.stops_short()
        || source.errors().iter().any(|error| error.problem == syntax::Problem::NoComponent)
        || ["include", "cfinclude", "extends"].iter().any(|word| source.has_in_damage(word))
}
