//! Replaces the files that start Wheels, and keeps what the app had set in them.

use codegen::template::cfml_string;
use project::text::TextEdit;
use rules::steps::V2;
use syntax::{Kind, Node, Role, is_one_of};
use wheels::{Snapshot, Source};

use super::{moves::START_UP, review::Review, workbench::Workbench};
use crate::{Result, create::skeleton, journey::Journey};

const APPLICATION: &str = "public/Application.cfc";
const INDEX: &str = "public/index.cfm";
const SETTINGS: &str = "config/app.cfm";
/// Wheels 4 throws when one of these is missing.
#[rustfmt::skip]
const INCLUDED: &[&str] = &[
    "app/events/onapplicationstart.cfm", "app/events/onerror.cfm", "app/events/onmaintenance.cfm",
    "app/events/onmissingtemplate.cfm", "app/events/onrequestend.cfm", "app/events/onrequeststart.cfm",
    "app/events/onsessionend.cfm", "app/events/onsessionstart.cfm", "app/global/functions.cfm", "app/views/helpers.cfm",
    SETTINGS,
];
/// Wheels' welcome page, which includes files that only Wheels 1 and 2 have.
const WELCOME_PAGE: &[&str] = &["app/views/wheels/layout.cfm", "app/views/wheels/wheels.cfm"];
const OF_WHEELS_1: &[&str] = &["app/controllers/Wheels.cfc", "app/models/Wheels.cfc"];
/// What Wheels' own Application.cfc works out in `this`. Ours does so too, or has no use for it.
#[rustfmt::skip]
const WIRING: &[&str] = &[
    "wheels", "appDir", "vendorDir", "wheelsDir", "wireboxDir", "testboxDir", "env", "mappings./app", "mappings./vendor",
    "mappings./wheels", "mappings./wirebox", "mappings./testbox", "mappings./tests", "mappings./config", "mappings./plugins",
];

pub fn write(bench: &mut Workbench, before: &Snapshot, journey: &Journey, review: &mut Review) -> Result<()> {
    let source = |path| before.find(path).and_then(|path| before.source(&path));
    let starts_wheels_4 = |file: &Source| file.text().to_lowercase().contains("wheels.injector");
    let (nested, flat) = (source(APPLICATION), source("Application.cfc"));
    let is_current = nested.as_deref().is_some_and(starts_wheels_4);
    if is_current && journey.from.major >= 4 {
        return Ok(());
    }
    for path in INCLUDED {
        if bench.find(path).is_none() {
            bench.write(path, "<!--- Wheels includes this file. --->\n")?;
        }
    }
    let mut kept = Kept::default();
    for old in flat.iter().chain(nested.iter().filter(|_| !is_current)) {
        kept.read(old, review);
    }
    kept.write(bench)?;
    if !is_current {
        bench.write(nested.as_ref().map_or(APPLICATION, |old| &old.path), skeleton::application_for_old_app())?;
    }
    let starts_old_wheels = |file: &Source| file.includes().any(|path| path.text().to_lowercase().contains("wheels/"));
    if source(INDEX).as_deref().is_none_or(starts_old_wheels) {
        bench.write(INDEX, skeleton::INDEX)?;
    }
    for old in
        ["index.cfm", "rewrite.cfm"].into_iter().filter_map(source).filter(|it| it.root().descendants().count() > 6)
    {
        review.look(INDEX, 1, format!("The old {} did more than start Wheels. It is in the trash.", old.path));
    }
    let of_wheels_1 = if journey.crosses(V2) { OF_WHEELS_1 } else { &[] };
    let is_stock = |path: &&&str| bench.read(path).is_some_and(|file| file.text().contains("wheels/"));
    let welcome_page: Vec<_> = WELCOME_PAGE.iter().filter(is_stock).collect();
    START_UP.iter().chain(of_wheels_1).chain(welcome_page).try_for_each(|path| bench.remove(path))
}

/// The app's own assignments to `this`, as statements.
#[derive(Default)]
struct Kept {
    /// Those that stood before config/app.cfm was included, which could override them.
    first: Vec<String>,
    last: Vec<String>,
}

impl Kept {
    fn read(&mut self, old: &Source, review: &mut Review) {
        let Some(component) = old.component() else { return };
        // Up to Wheels 2 the file is one include, so all else in it is the app's. Later ones are hundreds of lines.
        let is_wheels_own = old.function("onApplicationStart").is_some() && old.path.contains('/');
        let mut is_past_settings = false;
        for item in component.children_in(Role::Item) {
            let line = old.place(item.span()).line;
            let left_behind =
                |what: &str| format!("{what} at line {line} of the old {} was not carried over.", old.path);
            if item
                .included_template()
                .is_some_and(|path| ["app.cfm", "wheels/"].iter().any(|it| path.text().contains(it)))
            {
                is_past_settings = true;
            } else if let Some((key, value)) = setting(item) {
                if is_wiring(&key, value) {
                    continue;
                }
                if !stands_alone(value) {
                    review.must(SETTINGS, 1, left_behind(&format!("`this.{key}`")) + " Set it here.");
                    continue;
                }
                let target = item.child(Role::Target).map_or("", Node::text);
                let statements = if is_past_settings { &mut self.last } else { &mut self.first };
                statements.push(format!("{target} = {};", value.text().replace("\r\n", "\n")));
            } else if !is_wheels_own && item.kind() != Kind::Text {
                let what = item.as_function().map_or("The code".into(), |function| format!("`{}()`", function.name()));
                review.must(APPLICATION, 1, left_behind(&what) + " Put it in config/app.cfm or app/events.");
            }
        }
        if is_wheels_own {
            let reason = "This replaces the file of Wheels 3, whose settings are now in config/app.cfm. If you changed \
                          its other code, carry that over from the copy in the trash.";
            review.look(APPLICATION, 1, reason);
        }
    }

    fn write(mut self, bench: &mut Workbench) -> Result<()> {
        // A computed name such as "services.#name#" still starts at the old place.
        let mapping = |name| {
            format!("this.mappings[{}] = this.appDir & {};", cfml_string(&format!("/{name}")), cfml_string(name))
        };
        self.first.extend(bench.moves.libraries().map(mapping));
        let Some(path) = bench.find(SETTINGS) else { return Ok(()) };
        let end = bench.read(&path).map_or(0, |file| file.text().len());
        let block = |statements: &[String]| format!("<cfscript>\n\t{}\n</cfscript>\n", statements.join("\n\t"));
        let edits = [(0, "", &self.first), (end, "\n", &self.last)].into_iter().filter(|(.., all)| !all.is_empty());
        let edits: Vec<_> = edits.map(|(at, gap, all)| TextEdit::insert(at, format!("{gap}{}", block(all)))).collect();
        bench.edit(&path, &edits)
    }
}

/// The key in `this`, with dots, and the value of an assignment to it.
fn setting(item: Node) -> Option<(String, Node)> {
    let path = item.child(Role::Target).filter(|_| item.kind() == Kind::Assign)?.path()?;
    let (scope, key) = path.split_first()?;
    is_one_of(scope, &["this"]).then_some((key.join("."), item.child(Role::Value)?))
}

fn is_wiring(key: &str, value: Node) -> bool {
    let is_made_up_name =
        is_one_of(key, &["name"]) && value.as_call().is_some_and(|it| is_one_of(it.name(), &["CreateUUID", "Hash"]));
    let is_as_ours = is_one_of(key, &["sessionManagement", "bufferOutput"]) && value.boolean() == Some(true);
    is_one_of(key, WIRING)
        || is_one_of(key.split('.').next().unwrap_or(key), &["wheels"])
        || is_made_up_name
        || is_as_ours
}

/// Whether it needs no variable and no function of the old file.
fn stands_alone(value: Node) -> bool {
    [value].into_iter().chain(value.descendants()).all(|node| match node.as_call() {
        Some(call) => call.receiver().is_some() || lucee::is_built_in(call.name()),
        None => node.kind() != Kind::Identifier || is_one_of(node.name(), &["this", "cgi", "server"]),
    })
}
