use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use syntax::{Call, Node};
use wheels::{FileKind, Snapshot, Source};

use super::{
    controller::urls,
    parts::{Placed, heading, list},
};
use crate::{Context, Effect, Error, Output, Result, Text, Verb, limits::LimitRows};

/// Show a file's functions, the URLs that reach it, and the models, routes and templates that it uses.
#[derive(Deserialize, JsonSchema)]
pub struct InspectFile {
    /// The path of a .cfc or .cfm file.
    name: String,
}

#[derive(Serialize, JsonSchema)]
pub struct FileFacts {
    path: String,
    kind: &'static str,
    /// The model, or the controller that the file belongs to.
    name: Option<String>,
    /// False when the file does not parse, or was skipped.
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
    functions: Vec<Placed>,
    urls: Vec<String>,
    models: Vec<String>,
    routes: Vec<String>,
    templates: Vec<String>,
    limits: LimitRows,
}

impl Verb for InspectFile {
    const NAME: &'static str = "file";
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("path", "name"), ("file", "name")];
    const EXAMPLE: &'static [&'static str] = &["app/controllers/Posts.cfc"];
    type Output = FileFacts;

    fn run(self, context: &Context) -> Result<FileFacts> {
        let snapshot = context.snapshot()?;
        let from_here = snapshot.app().relative(&context.caller().directory.join(&self.name));
        let paths = from_here.iter().chain([&self.name]).filter_map(|path| snapshot.find(path));
        let mut cfml =
            paths.filter(|path| [".cfc", ".cfm"].iter().any(|extension| path.to_lowercase().ends_with(extension)));
        let source = cfml.find_map(|path| snapshot.source(&path)).ok_or_else(|| {
            Error::bad_input(
                format!("The app has no CFML file `{}`.", self.name),
                "Give the path of a .cfc or .cfm file inside the app.",
            )
        })?;
        Ok(describe(&snapshot, &source))
    }
}

fn describe(snapshot: &Snapshot, source: &Source) -> FileFacts {
    let kind = snapshot.kind_of(&source.path);
    let controller = kind.controller().unwrap_or_default();
    let named = |argument: fn(Call) -> Option<Node>| {
        distinct(source.calls().filter_map(|call| Some(argument(call)?.constant()?.into())))
    };
    let templates =
        source.calls().flat_map(|call| snapshot.templates_used(controller, call)).filter_map(|used| used.path);
    let mut limits = Limits::new(snapshot);
    limits.add_file(&source.path);
    FileFacts {
        limits: limits.finish().into(),
        path: source.path.to_string(),
        kind: label(&kind),
        name: if let FileKind::Model(name) = &kind { Some(name.clone()) } else { kind.controller().map(Into::into) },
        complete: !source.has_errors(),
        skipped: source.skipped().map(|reason| reason.to_string()),
        functions: source
            .functions()
            .map(|function| Placed::new(function.name(), &source.place(function.name_span())))
            .collect(),
        urls: match &kind {
            FileKind::View { action, .. } => urls(snapshot, controller, action),
            FileKind::Controller(_) => {
                source.functions().flat_map(|function| urls(snapshot, controller, function.name())).collect()
            }
            _ => Vec::new(),
        },
        models: named(|call| call.argument("name", 0).filter(|_| call.is_named("model"))),
        routes: named(|call| call.named("route")),
        // Without a controller, a relative name leads to an empty folder name.
        templates: distinct(templates.filter(|path| !path.contains("//"))),
    }
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    items.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn label(kind: &FileKind) -> &'static str {
    match kind {
        FileKind::Model(_) => "model",
        FileKind::Controller(_) => "controller",
        FileKind::View { .. } => "view",
        FileKind::Partial { .. } => "partial",
        FileKind::Layout { .. } => "layout",
        FileKind::Helpers { .. } => "helpers",
        FileKind::Migration => "migration",
        FileKind::Seed => "seed",
        FileKind::Routes => "routes",
        FileKind::Config => "config",
        FileKind::Event => "event",
        FileKind::Global => "global",
        FileKind::Test => "test",
        FileKind::Other => "other",
    }
}

impl Output for FileFacts {
    fn summary(&self) -> String {
        format!("{}: {}.", self.path, self.kind)
    }

    fn write(&self, text: &mut Text) {
        heading(text, &self.path, &[self.kind, self.name.as_deref().unwrap_or_default()].join(" "), self.complete);
        list(text, "skipped because", &self.skipped);
        list(
            text,
            "functions",
            self.functions.iter().map(|function| format!("{} (line {})", function.name, function.line)),
        );
        list(text, "reached by", &self.urls);
        list(text, "models", &self.models);
        list(text, "routes", &self.routes);
        list(text, "templates", &self.templates);
        self.limits.write(text);
    }
}
