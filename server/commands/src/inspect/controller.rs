use rules::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::{Controller, FileKind, Filter, LayoutChoice, Place, Snapshot};

use super::parts::{Placed, heading, list, texts};
use crate::{Context, Effect, Error, Output, Result, Style, Text, Verb, counted, limits::LimitRows, routes::RouteRow};

/// Show a controller's filters and actions, with their URLs and views.
#[derive(Deserialize, JsonSchema)]
pub struct InspectController {
    /// The controller, such as Posts or admin.Posts. Leave it out to see them all.
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Controllers {
    controllers: Vec<ControllerRow>,
    limits: LimitRows,
}

#[derive(Serialize, JsonSchema)]
struct ControllerRow {
    name: String,
    path: Option<String>,
    complete: bool,
    filters: Vec<FilterRow>,
    actions: Vec<ActionRow>,
}

#[derive(Serialize, JsonSchema)]
struct FilterRow {
    #[serde(flatten)]
    placed: Placed,
    #[serde(rename = "type")]
    kind: &'static str,
    only: Vec<String>,
    except: Vec<String>,
}

/// An action that is a view alone has the view's place.
#[derive(Serialize, JsonSchema)]
struct ActionRow {
    #[serde(flatten)]
    placed: Placed,
    urls: Vec<String>,
    view: Option<String>,
    layout: Option<String>,
}

/// `GET /posts/[key]` for each route that names the action, without the `.[format]` twins.
pub fn urls(snapshot: &Snapshot, controller: &str, action: &str) -> Vec<String> {
    let routes = snapshot.routes();
    let rows =
        routes.to_action(controller, action).filter(|route| !route.pattern.ends_with(".[format]")).map(RouteRow::from);
    rows.map(|row| format!("{} {}", row.verbs(), row.pattern)).collect()
}

fn describe(snapshot: &Snapshot, controller: &Controller) -> ControllerRow {
    let is_filter = |name: &str| controller.filters.iter().any(|filter| filter.through.is(name));
    let functions = controller.actions().filter(|action| !is_filter(action.name())).map(Placed::from);
    let views = snapshot.templates_of(&controller.name).into_iter().filter_map(|path| match snapshot.kind_of(&path) {
        FileKind::View { action, .. }
            if controller.action(&action).is_none()
                && snapshot.view(&controller.name, &action).as_ref() == Some(&path) =>
        {
            Some(Placed::new(&action, &Place { path: path.into(), span: Default::default(), line: 1 }))
        }
        _ => None,
    });
    let action = |placed: Placed| ActionRow {
        urls: urls(snapshot, &controller.name, &placed.name),
        view: snapshot.view(&controller.name, &placed.name),
        layout: match snapshot.layout(controller, &placed.name) {
            LayoutChoice::File(path) => Some(path),
            _ => None,
        },
        placed,
    };
    let filter = |filter: &Filter| FilterRow {
        placed: (&filter.through).into(),
        kind: if filter.is_after { "after" } else { "before" },
        only: texts(&filter.actions.only),
        except: texts(&filter.actions.except),
    };
    ControllerRow {
        name: controller.name.clone(),
        path: controller.path.clone(),
        complete: controller.complete,
        filters: controller.filters.iter().map(filter).collect(),
        actions: functions.chain(views).map(action).collect(),
    }
}

impl Verb for InspectController {
    const NAME: &'static str = "controller";
    const ALIASES: &'static [&'static str] = &["controllers"];
    const EFFECT: Effect = Effect::Reads;
    const POSITIONALS: &'static [&'static str] = &["name"];
    const EXAMPLE: &'static [&'static str] = &["Posts"];
    type Output = Controllers;

    fn run(self, context: &Context) -> Result<Controllers> {
        let snapshot = context.snapshot()?;
        let exists = |name: &str| snapshot.controller(name).path.is_some() || !snapshot.templates_of(name).is_empty();
        let names = match self.name {
            Some(name) if exists(&name) => vec![name],
            Some(name) => return Err(Error::unknown("controller", &name, snapshot.controller_names())),
            None => snapshot.controller_names(),
        };
        let (mut controllers, mut limits) = (Vec::new(), Limits::new(&snapshot));
        for controller in names.iter().map(|name| snapshot.controller(name)) {
            limits.add_controller(&controller);
            controllers.push(describe(&snapshot, &controller));
        }
        Ok(Controllers { controllers, limits: limits.finish().into() })
    }
}

impl Output for Controllers {
    const HOW_TO_NARROW: &'static str = "Pass `name` for one controller.";

    fn summary(&self) -> String {
        format!("{}.", counted(self.controllers.len(), "controller"))
    }

    fn write(&self, text: &mut Text) {
        let limited = |label, actions: &[String]| {
            if actions.is_empty() { String::new() } else { format!(" ({label} {})", actions.join(", ")) }
        };
        for controller in &self.controllers {
            heading(text, &controller.name, controller.path.as_deref().unwrap_or("no file"), controller.complete);
            for FilterRow { placed, kind, only, except } in &controller.filters {
                list(text, kind, [format!("{}{}{}", placed.name, limited("only", only), limited("except", except))]);
            }
            for action in &controller.actions {
                let details: Vec<&str> = action.urls.iter().chain(&action.view).map(String::as_str).collect();
                text.line(Style::Plain, format!("  {}()  {}", action.placed.name, details.join(", ")).trim_end());
            }
        }
        self.limits.write(text);
        text.line(Style::Plain, self.summary());
    }
}
