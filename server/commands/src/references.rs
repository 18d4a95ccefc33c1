//! `references`: where the app uses a route, action, view, model, controller, association or column.

use ide::{Symbol, definition};
use registry::secrets::Secrets;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{FileKind, Place, Snapshot};

use crate::{Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted, verb};

pub const COMMAND: Command = Command::new("references", "List where a name is used.", &[verb::<References>()]);

/// List where the app uses a name, also inside strings and by convention. Uncertain matches are listed under
/// `possible`.
#[derive(Deserialize, JsonSchema)]
struct References {
    /// What the name is.
    kind: NameKind,
    /// Such as editPost, posts#show, posts/_form, Post, posts, Post.comments or Post.title.
    ///
    /// Those are a route, an action, a view, a model, a controller, an association and a column.
    name: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NameKind {
    Route,
    Action,
    View,
    Model,
    Controller,
    Association,
    Column,
}

#[derive(Serialize, JsonSchema)]
pub struct Location {
    pub path: String,
    pub line: u32,
    pub column: u32,
    /// Why it is not settled, for one that is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// The line's code.
    #[serde(skip)]
    code: String,
}

/// In bytes. No more is copied of a line, which in a minified file may have thousands of matches.
const LONGEST_LINE: usize = 1000;

impl Location {
    /// Each place comes with its reason, if it has one.
    pub fn all(snapshot: &Snapshot, places: &[(Place, Option<&'static str>)]) -> Vec<Self> {
        let mut locations = Vec::new();
        for in_file in places.chunk_by(|one, other| one.0.path == other.0.path) {
            let Some(source) = snapshot.source(&in_file[0].0.path) else { continue };
            let (text, secrets) = (source.text(), Secrets::of(&source.path, source.text()));
            // Any value on a line of configuration may be a secret.
            let shown_letters = if snapshot.kind_of(&source.path) == FileKind::Config { 0 } else { 120 };
            for (place, reason) in in_file {
                if !source.shows(place) {
                    let (path, line, code) = (place.path.to_string(), place.line, String::new());
                    locations.push(Self { path, line, column: 1, reason: *reason, code });
                    continue;
                }
                let position = source.lines().position(text, place.span.start as usize);
                let line = source.lines().line_span(text, position.line).range();
                let line =
                    secrets.masked(line.start..text.floor_char_boundary(line.end.min(line.start + LONGEST_LINE)));
                locations.push(Self {
                    path: place.path.to_string(),
                    line: position.line + 1,
                    column: position.column + 1,
                    reason: *reason,
                    code: line.trim().chars().take(shown_letters).collect(),
                });
            }
        }
        locations
    }
}

#[derive(Serialize, JsonSchema)]
struct Uses {
    references: Vec<Location>,
    declarations: Vec<Location>,
    /// Matches that the source does not settle.
    possible: Vec<Location>,
}

impl Verb for References {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["kind", "name"];
    const EXAMPLE: &'static [&'static str] = &["column", "Post.title"];
    type Output = Uses;

    fn run(self, context: &Context) -> Result<Uses> {
        let snapshot = context.snapshot()?;
        let symbol = self.kind.symbol(&snapshot, &self.name)?;
        let sure = |places: Vec<Place>| {
            Location::all(&snapshot, &places.into_iter().map(|place| (place, None)).collect::<Vec<_>>())
        };
        let references = sure(ide::references::references(&snapshot, &symbol));
        let declarations = sure(definition::declarations(&snapshot, &symbol));
        let possible = ide::references::possible(&snapshot, &symbol);
        // With no schema, nothing says that a column does not exist.
        let may_exist = matches!(&symbol, Symbol::Column { model, .. } if has_unknown_columns(&snapshot, model));
        if references.is_empty() && declarations.is_empty() && (possible.is_empty() || !may_exist) {
            return Err(unknown(&snapshot, &symbol, &self.name));
        }
        let possible: Vec<_> = possible.into_iter().map(|own| (own.place, Some(own.reason))).collect();
        Ok(Uses { references, declarations, possible: Location::all(&snapshot, &possible) })
    }
}

fn has_unknown_columns(snapshot: &Snapshot, model: &str) -> bool {
    let model = snapshot.model(model);
    model.path.is_some() && !model.complete
}

impl NameKind {
    pub fn symbol(self, snapshot: &Snapshot, name: &str) -> Result<Symbol> {
        let parts = |sign: char, example: &str| {
            let parts =
                name.rsplit_once(sign).map(|(owner, own)| (owner.trim_end_matches(sign).replace('/', "."), own));
            let malformed = || {
                Error::bad_input(
                    format!("`{name}` is only a part of the name that is needed."),
                    format!("Write it like {example}."),
                )
            };
            parts.filter(|(owner, own)| !owner.is_empty() && !own.is_empty()).ok_or_else(malformed)
        };
        Ok(match self {
            Self::Route => Symbol::route(snapshot, name),
            Self::Model => Symbol::model(snapshot, name),
            Self::Controller => Symbol::controller(snapshot, &name.replace('/', ".")),
            Self::Action => parts('#', "posts#show").map(|(owner, own)| Symbol::action(snapshot, &owner, own))?,
            Self::Association => {
                parts('.', "Post.comments").map(|(owner, own)| Symbol::association(snapshot, &owner, own))?
            }
            Self::Column => parts('.', "Post.title").map(|(owner, own)| Symbol::column(snapshot, &owner, own))?,
            Self::View => {
                let below = name.strip_prefix(&format!("{}/", snapshot.config().views)).unwrap_or(name);
                let absolute = format!("/{}", below.trim_start_matches('/'));
                let view = snapshot.template_path("", &absolute);
                Symbol::File(
                    snapshot
                        .find(&view)
                        .or_else(|| snapshot.find(&snapshot.partial_path("", &absolute)))
                        .unwrap_or(view),
                )
            }
        })
    }
}

/// Names the nearest name of the same kind.
pub fn unknown(snapshot: &Snapshot, symbol: &Symbol, name: &str) -> Error {
    let (kind, known): (_, Vec<String>) = match symbol {
        Symbol::Route(_) => ("route", snapshot.routes().all.iter().map(|route| route.name.clone()).collect()),
        Symbol::Model(_) => ("model", snapshot.model_names()),
        Symbol::Controller(_) => ("controller", snapshot.controller_names()),
        Symbol::Action { controller, .. } => (
            "action",
            snapshot.controller(controller).actions().map(|own| format!("{controller}#{}", own.name())).collect(),
        ),
        Symbol::Association { model, .. } => (
            "association",
            snapshot.model(model).associations.iter().map(|own| format!("{model}.{}", own.name.text)).collect(),
        ),
        Symbol::Column { model, .. } => {
            ("column", snapshot.model(model).properties.iter().map(|own| format!("{model}.{}", own.name)).collect())
        }
        _ => {
            let views = &snapshot.config().views;
            let name = |path: &String| path[views.len() + 1..path.len() - ".cfm".len()].to_owned();
            ("view", snapshot.files_under(views).iter().map(name).collect())
        }
    };
    let mut seen = std::collections::HashSet::new();
    Error::unknown(kind, name, known.into_iter().filter(|own| !own.is_empty() && seen.insert(own.clone())))
}

impl Output for Uses {
    fn summary(&self) -> String {
        let references = counted(self.references.len(), "reference");
        match self.possible.len() {
            0 => format!("{references}."),
            count => format!("{references}, and {} to check by hand.", counted(count, "place")),
        }
    }

    fn write(&self, text: &mut Text) {
        for Location { path, line, column, code, .. } in &self.references {
            text.span(Style::Plain, format!("{path}:{line}:{column}  ")).line(Style::Faint, code);
        }
        for Location { path, line, column, code, reason } in &self.possible {
            text.span(Style::Warning, "possible ")
                .span(Style::Plain, format!("{path}:{line}:{column} ({})  ", reason.unwrap_or_default()))
                .line(Style::Faint, code);
        }
        for Location { path, line, .. } in &self.declarations {
            text.line(Style::Faint, format!("Declared at {path}:{line}"));
        }
        text.line(Style::Plain, self.summary());
    }
}
