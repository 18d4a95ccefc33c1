//! `rename`: a route's name, an action or a view, with everything that names it.

use ide::definition::declarations;
use project::{plan::PlanError, text::TextEdit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use crate::{
    Changes, Code, Command, Context, Effect, Error, Output, Result, Style, Text, Verb, counted,
    references::{Location, NameKind, unknown},
    verb,
};

pub const COMMAND: Command = Command::new("rename", "Rename a route, an action or a view.", &[verb::<Rename>()]);

/// Rename a route, an action or a view everywhere, and list the places that need a look.
#[derive(Deserialize, JsonSchema)]
struct Rename {
    kind: RenamedKind,
    /// Like login, posts#preview or posts/_form.
    old: String,
    /// The new name.
    new: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum RenamedKind {
    Route,
    Action,
    View,
}

#[derive(Serialize)]
struct Renamed {
    #[serde(flatten)]
    changes: Changes,
    /// Places that may also mean the old name.
    review: Vec<Location>,
}

impl Verb for Rename {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::WritesFiles;
    const POSITIONALS: &'static [&'static str] = &["kind", "old", "new"];
    const EXAMPLE: &'static [&'static str] = &["action", "main#index", "welcome"];
    type Output = Renamed;

    fn run(self, context: &Context) -> Result<Renamed> {
        let kind = match self.kind {
            RenamedKind::Route => NameKind::Route,
            RenamedKind::Action => NameKind::Action,
            RenamedKind::View => NameKind::View,
        };
        let mut review = Vec::new();
        let changes = context.change_app(|plan| {
            // The disk is what is edited, so an editor's buffers must not supply the places.
            let snapshot = Snapshot::of(context.app()?.clone());
            let symbol = kind.symbol(&snapshot, &self.old)?;
            if declarations(&snapshot, &symbol).is_empty() {
                return Err(unknown(&snapshot, &symbol, &self.old));
            }
            let renaming = ide::rename::rename(&snapshot, &symbol, &self.new).map_err(|refusal| {
                Error::new(
                    if refusal.is_conflict { Code::Conflict } else { Code::BadInput },
                    refusal.message,
                    refusal.hint,
                )
            })?;
            for (path, edits) in renaming.edits {
                let file = plan.read(&path)?;
                if snapshot.source(&path).is_none_or(|source| source.text() != file.text()) {
                    return Err(PlanError::Stale(path).into());
                }
                let edits: Vec<_> =
                    edits.into_iter().map(|(span, text)| TextEdit { range: span.range(), text }).collect();
                plan.edit(&path, &file, &edits)?;
            }
            renaming.moves.iter().try_for_each(|(from, to)| plan.move_file(from, to))?;
            let doubts: Vec<_> = renaming.doubts.into_iter().map(|(place, reason)| (place, Some(reason))).collect();
            review = Location::all(&snapshot, &doubts);
            for location in review.iter_mut().filter(|_| !context.is_dry_run()) {
                if let Some((_, to)) = renaming.moves.iter().find(|(from, _)| *from == location.path) {
                    location.path = to.clone();
                }
            }
            Ok(())
        })?;
        Ok(Renamed { changes, review })
    }
}

impl Output for Renamed {
    fn summary(&self) -> String {
        let left = format!(" Check {} by hand.", counted(self.review.len(), "place"));
        self.changes.summary() + if self.review.is_empty() { "" } else { &left }
    }

    fn write(&self, text: &mut Text) {
        self.changes.write(text);
        for Location { path, line, reason, .. } in &self.review {
            text.span(Style::Warning, "  check   ")
                .line(Style::Plain, format!("{path}:{line}: {}", reason.unwrap_or_default()));
        }
    }

    fn abridge(&mut self) {
        self.changes.abridge();
    }
}
