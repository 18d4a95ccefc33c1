//! What a rule knows of the file that it checks, and the questions that several rules ask.

use std::{cell::OnceCell, ops::Deref, sync::Arc};

use project::{Layout, WheelsVersion};
use semantic::{Analysis, Bound, Callee, Mention};
use syntax::{Call, Kind, Node, Span, is_one_of};
use wheels::{ApiFunction, ApiScope, Config, Controller, Definition, FileKind, Model, Place, Routes, Snapshot, Source};

use crate::{
    page::Page,
    requests::{self, Request},
    spelling::one_slip_from,
};

pub struct Check<'a> {
    analysis: Analysis<'a>,
    pub config: Arc<Config>,
    /// The major version of Wheels that the code must run on: the app's, or the one that it upgrades to.
    pub major: u32,
    pub is_upgrade: bool,
    pub upgrade_to: Option<WheelsVersion>,
    /// Of all rules, also those that do not run.
    pub rule_names: fn() -> Vec<&'static str>,
    mentions: OnceCell<Vec<Mention<'a>>>,
    /// Each with its function's position in the API.
    direct_calls: OnceCell<Vec<(Call<'a>, usize)>>,
    query_calls: OnceCell<Vec<Call<'a>>>,
    controllers: OnceCell<Vec<Arc<Controller>>>,
    page: OnceCell<Page>,
    requests: OnceCell<Vec<Request>>,
}

impl<'a> Deref for Check<'a> {
    type Target = Analysis<'a>;

    fn deref(&self) -> &Analysis<'a> {
        &self.analysis
    }
}

impl<'a> Check<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        source: &'a Source,
        upgrade_to: Option<WheelsVersion>,
        rule_names: fn() -> Vec<&'static str>,
    ) -> Self {
        let config = snapshot.config();
        Self {
            analysis: Analysis::new(snapshot, source),
            major: upgrade_to.unwrap_or(config.version).major,
            is_upgrade: upgrade_to.is_some(),
            upgrade_to,
            config,
            rule_names,
            mentions: OnceCell::new(),
            direct_calls: OnceCell::new(),
            query_calls: OnceCell::new(),
            controllers: OnceCell::new(),
            page: OnceCell::new(),
            requests: OnceCell::new(),
        }
    }

    pub fn is_cfml(&self) -> bool {
        project::is_source(&self.source.path)
    }

    /// Whether this is an upgrade from before this version to it, or past it.
    pub fn crosses(&self, step: WheelsVersion) -> bool {
        let from =
            if self.knows_release() { self.config.version } else { WheelsVersion { minor: 0, ..self.config.version } };
        self.upgrade_to.is_some_and(|to| from < step && step <= to)
    }

    /// Only an upgrade looks at a plugin's code.
    pub fn is_plugin(&self) -> bool {
        self.source.path.starts_with("plugins/")
    }

    /// Whether bare calls in the file may reach Wheels.
    pub fn runs_in_wheels(&self) -> bool {
        self.kind != FileKind::Other || self.is_plugin()
    }

    /// Empty unless the file is a view, a partial or a layout.
    pub fn page(&self) -> &Page {
        self.page.get_or_init(|| if self.is_template() { Page::of(self.source) } else { Page::default() })
    }

    /// The requests that the page sends.
    pub fn requests(&self) -> &[Request] {
        self.requests.get_or_init(|| requests::in_page(self.page()))
    }

    pub fn owns(&self, place: &Place) -> bool {
        place.path == self.source.path
    }

    /// Where a finding about the whole file goes.
    pub fn heading(&self) -> Span {
        let start = self.source.component().map_or(0, |component| component.span().start as usize);
        let word = self.source.text()[start..].split(|c: char| !c.is_alphanumeric() && c != '<').next();
        Span::new(start, start + word.unwrap_or_default().len())
    }

    /// The call whose name stands here.
    pub fn call_at(&self, name: Span) -> Option<Call<'a>> {
        self.source.calls().find(|call| call.name_span() == name)
    }

    /// The names that are sure to mean what they seem to.
    pub fn certain_mentions(&self) -> impl Iterator<Item = &Mention<'a>> {
        self.all_mentions().iter().filter(|mention| mention.certain)
    }

    pub fn all_mentions(&self) -> &[Mention<'a>] {
        self.mentions.get_or_init(|| {
            let mut mentions = self.mentions();
            mentions.retain(|mention| !self.is_expected_to_fail(mention.node));
            mentions
        })
    }

    /// Whether a spec runs this code to see it throw.
    pub fn is_expected_to_fail(&self, node: Node) -> bool {
        let is_watched = |outer: Node| {
            outer.kind() == Kind::Try
                || (outer.kind() == Kind::Closure
                    && outer.argument_of().is_none_or(|(call, ..)| call.is_named("expect")))
        };
        self.kind == FileKind::Test && node.ancestors().any(is_watched)
    }

    /// The bare calls of these functions, unless the app has its own of that name.
    pub fn framework_calls(&self, names: &[&str]) -> impl Iterator<Item = Call<'a>> {
        let is_it = move |call: &Call| call.is_on_self() && is_one_of(call.name(), names);
        let is_frameworks = |call: &Call| self.runs_in_wheels() && !matches!(self.callee(*call), Callee::App(_));
        self.source.calls().filter(is_it).filter(is_frameworks)
    }

    /// The function of Wheels that the app's or a plugin's own hands the call on to, with that wrapper.
    pub fn wrapped(&self, call: Call) -> Option<(&ApiFunction, Definition)> {
        let Callee::App(wrapper) = self.callee(call) else { return None };
        let function = self.framework_function(&*self.surface(call.receiver())?, call.name())?;
        wrapper.is_wrapper().then_some((function, wrapper))
    }

    /// The framework's function that gets the call's named arguments, and whether it gets them by position too.
    pub fn receiver_of_arguments(&self, call: Call) -> Option<(&ApiFunction, bool)> {
        match self.callee(call) {
            Callee::Framework(function) => {
                Some((function, true)).filter(|_| self.kind != FileKind::Other || !call.is_on_self())
            }
            Callee::App(_) => {
                let (function, wrapper) = self.wrapped(call)?;
                let given = Bound { call, function, by_position: true }.arguments();
                let mut changed = given.filter(|(name, _)| !wrapper.passes_on(name));
                let keeps_positions = wrapper.function().parameters().next().is_none();
                changed.all(|(name, _)| function.parameter(&name).is_none()).then_some((function, keeps_positions))
            }
            other => Some((self.api.function(&[ApiScope::Model], other.delegate()?.1)?, false)),
        }
    }

    /// The calls that surely reach a documented function of the framework with their own arguments.
    pub fn direct_calls(&self) -> impl Iterator<Item = Bound<'a, '_>> {
        let calls = self.direct_calls.get_or_init(|| self.find_direct_calls());
        calls.iter().map(|&(call, position)| Bound { call, function: &self.api.functions[position], by_position: true })
    }

    fn find_direct_calls(&self) -> Vec<(Call<'a>, usize)> {
        let is_known = self.trusts_api();
        let bind = |call: Call<'a>| {
            let (function, _) = self.receiver_of_arguments(call).filter(|(_, is_direct)| *is_direct)?;
            let is_sure = match call.receiver().filter(|_| !call.is_on_self()) {
                Some(receiver) => self.type_of(receiver)?.into_model().is_none_or(|on| on.certain),
                // Specs have many helpers of their own, and so may a parent that is not found.
                None => self.kind != FileKind::Test && self.classes().iter().all(|it| it.missing_parent.is_none()),
            };
            let is_for_tests = matches!(function.scope, ApiScope::Expectation | ApiScope::TestClient);
            (is_sure && !is_for_tests && !self.is_expected_to_fail(call.node()))
                .then(|| (call, self.api.position(function)))
        };
        self.source.calls().filter(|_| is_known).filter_map(bind).collect()
    }

    /// The calls that may take a clause of a query.
    pub fn query_calls(&self) -> &[Call<'a>] {
        let may_query = |call: &Call| {
            let scope = self.receiver_of_arguments(*call).map(|(function, _)| function.scope);
            matches!(scope, Some(ApiScope::Model | ApiScope::QueryBuilder))
                || call.name().get(..4).is_some_and(|start| start.eq_ignore_ascii_case("find"))
        };
        self.query_calls.get_or_init(|| self.source.calls().filter(may_query).collect())
    }

    /// Whether the call is one of those that set up a model or a controller.
    pub fn is_declaration(&self, call: Call) -> bool {
        call.is_on_self()
            && !matches!(self.callee(call), Callee::App(_))
            && (is_one_of(
                call.name(),
                &[
                    "belongsTo",
                    "hasMany",
                    "hasOne",
                    "table",
                    "property",
                    "filters",
                    "verifies",
                    "provides",
                    "usesLayout",
                    "caches",
                ],
            ) || Model::is_callback_or_validation(call.name()))
    }

    /// False when only the layout hints at the version, and it fits several.
    pub fn knows_major(&self) -> bool {
        let app = self.snapshot.app();
        self.is_upgrade
            || app.layout() == Layout::Nested
            || self.knows_release()
            || self.snapshot.installation().folder.is_some()
    }

    pub fn knows_release(&self) -> bool {
        self.config.version.minor != u32::MAX
    }

    /// Whether the app's Wheels is known to be newer than the one that the rules were written against.
    pub fn is_past_4_0(&self) -> bool {
        self.knows_release() && self.config.at_least(4, 1, 0)
    }

    /// Whether a name that the API lacks is at least very likely no part of the app's Wheels.
    pub fn trusts_api(&self) -> bool {
        self.major >= 2 && (self.api.complete || (self.knows_major() && !self.is_past_4_0()))
    }

    /// Whether the configuration gives this argument of a framework function another default.
    pub fn changes_default(&self, function: &str, argument: &str) -> bool {
        let files = self.snapshot.files_under(self.snapshot.app().folder(project::Folder::Config));
        let changes = |call: Call| {
            let names = call.named("functionName").filter(|_| call.named(argument).is_some()).map(Node::constant);
            names.is_some_and(|names| {
                names.is_none_or(|it| it.split(',').any(|it| it.trim().eq_ignore_ascii_case(function)))
            })
        };
        files.iter().filter_map(|path| self.snapshot.source(path)).any(|source| source.calls().any(changes))
    }

    /// The route table, if it is known and is what its author meant. Otherwise one mistake would look like many.
    pub fn sound_routes(&self) -> Option<Arc<Routes>> {
        self.intended_routes().filter(|routes| routes.complete)
    }

    /// The same, though the source may not settle all of it.
    pub fn intended_routes(&self) -> Option<Arc<Routes>> {
        intended_routes(self.snapshot)
    }

    /// The controller of this file, then those that extend it.
    pub fn controllers(&self) -> &[Arc<Controller>] {
        self.controllers.get_or_init(|| {
            let Some(owner) = self.own_controller().filter(|_| matches!(self.kind, FileKind::Controller(_))) else {
                return Vec::new();
            };
            let others = if owner.certain { Vec::new() } else { self.snapshot.controller_names() };
            let others = others.iter().filter(|name| **name != owner.name).map(|name| self.snapshot.controller(name));
            let heirs = others.filter(|other| other.class.lineage.contains(&self.source.path));
            [self.snapshot.controller(&owner.name)].into_iter().chain(heirs).collect()
        })
    }

    pub fn is_base(&self) -> bool {
        self.kind.controller().is_some_and(|name| is_one_of(name.rsplit('.').next().unwrap_or(name), &["Controller"]))
    }

    /// In any format.
    pub fn has_view(&self, controller: &str, action: &str) -> bool {
        let is_its = |path: &String| {
            path.rsplit('/')
                .next()
                .and_then(|file| file.split('.').next())
                .is_some_and(|it| it.eq_ignore_ascii_case(action))
        };
        self.snapshot.templates_of(controller).iter().any(is_its)
    }

    pub fn is_reachable(&self, controller: &str, action: &str) -> bool {
        self.snapshot.routes().reaches(controller, action)
    }

    /// Whether a table that no migration creates is unlikely to exist.
    /// One model whose table they do not create shows that the database is older than they are.
    pub fn migrations_make_all_tables(&self) -> bool {
        #[derive(PartialEq)]
        struct MakeAll(bool);
        #[derive(PartialEq)]
        struct IsOlder(bool);
        fn is_older(snapshot: &Snapshot, model: &str) -> IsOlder {
            let (model, schema) = (snapshot.model(model), snapshot.schema());
            let is_parent = model.path.as_deref().is_some_and(|path| semantic::parents(snapshot).0.contains(path));
            let is_model = model.class.may_be_of_wheels();
            let is_made = |name: &str| match schema.table(name) {
                Some(table) => table.complete || table.columns.iter().any(|column| column.primary_key),
                // `missing-table` reports that as a mistake.
                None => one_slip_from(name, schema.tables.iter().map(|table| table.name.as_str())).is_some(),
            };
            IsOlder(is_model && !is_parent && model.table.as_deref().is_some_and(|table| !is_made(table)))
        }
        let make_all = self.snapshot.derive_stable("", |snapshot, _| {
            let models = snapshot.model_names();
            MakeAll(snapshot.schema().complete && !models.iter().any(|name| snapshot.derive_stable(name, is_older).0))
        });
        make_all.0
    }
}

/// [`Check::trusts_api`] outside an upgrade.
pub fn trusts_api(snapshot: &Snapshot) -> bool {
    Check::new(snapshot, &Source::new("", ""), None, Vec::new).trusts_api()
}

/// See [`Check::intended_routes`].
pub fn intended_routes(snapshot: &Snapshot) -> Option<Arc<Routes>> {
    let is_misread = |call: Call| {
        is_one_of(call.name(), &["resource", "resources"])
            && call.positional(1).is_some_and(|it| it.kind() == Kind::Closure)
    };
    struct Intended(Option<Arc<Routes>>);
    let intended = snapshot.derive("", |snapshot| {
        let routes = snapshot.routes();
        let file = snapshot.source(&snapshot.app().path_in(project::Folder::Config, "routes.cfm"));
        let is_broken = !routes.problems.is_empty()
            || routes.all.is_empty()
            || file.is_some_and(|file| file.has_errors() || file.calls().any(is_misread));
        Intended((!is_broken).then_some(routes))
    });
    intended.0.clone()
}

/// The span of a value without its quotes.
pub fn content_span(node: Node) -> Span {
    node.as_str().map_or(node.span(), |string| string.content_span())
}
