use project::Layout;
use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parts::{Placed, list};
use crate::{Context, Effect, Output, Result, Style, Text, Verb, counted, limits::LimitRows};

/// List the app's models, controllers, tables, routes and global functions. It also shows the version of Wheels.
#[derive(Deserialize, JsonSchema)]
pub struct InspectApp {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Null when nothing on disk names the release.
    version: Option<String>,
    layout: &'static str,
    models: Vec<String>,
    controllers: Vec<String>,
    tables: Vec<String>,
    route_names: Vec<String>,
    functions: Vec<Placed>,
    limits: LimitRows,
}

impl Verb for InspectApp {
    const NAME: &'static str = "app";
    const EFFECT: Effect = Effect::Reads;
    type Output = Overview;

    fn run(self, context: &Context) -> Result<Overview> {
        let snapshot = context.snapshot()?;
        let mut route_names: Vec<_> =
            snapshot.routes().all.iter().map(|route| route.name.clone()).filter(|name| !name.is_empty()).collect();
        route_names.sort();
        route_names.dedup();
        let (globals, mixins) = (snapshot.globals(), snapshot.mixins());
        Ok(Overview {
            version: snapshot.app().wheels_version().map(|version| version.to_string()),
            layout: if snapshot.app().layout() == Layout::Flat { "flat" } else { "app" },
            models: snapshot.model_names(),
            controllers: snapshot.controller_names(),
            tables: snapshot.schema().tables.iter().map(|table| table.name.clone()).collect(),
            route_names,
            functions: globals
                .functions()
                .chain(mixins.all.iter().map(|mixin| &mixin.definition))
                .map(Placed::from)
                .collect(),
            limits: Limits::of_check(&snapshot, &snapshot.files()).finish().into(),
        })
    }
}

impl Output for Overview {
    fn summary(&self) -> String {
        let version = self.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let counts = [
            (&self.models, "model"),
            (&self.controllers, "controller"),
            (&self.tables, "table"),
            (&self.route_names, "route name"),
        ];
        format!("A Wheels{version} app: {}.", counts.map(|(names, noun)| counted(names.len(), noun)).join(", "))
    }

    fn write(&self, text: &mut Text) {
        text.line(Style::Strong, self.summary());
        list(text, "models", &self.models);
        list(text, "controllers", &self.controllers);
        list(text, "tables", &self.tables);
        list(text, "route names", &self.route_names);
        list(text, "global and plugin functions", self.functions.iter().map(|function| &function.name));
        self.limits.write(text);
    }
}
