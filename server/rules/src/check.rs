//! What a rule knows of the file that it checks, and the questions that several rules ask.

use std::{cell::OnceCell, ops::Deref, sync::Arc};

use project::Layout;
use semantic::{Analysis, Bound, Callee, Mention};
use syntax::{Call, Kind, Node, Span, is_one_of};
use wheels::{ApiFunction, ApiScope, Config, Controller, FileKind, Place, Routes, Snapshot, Source};

pub struct Check<'a> {
    analysis: Analysis<'a>,
    pub config: Arc<Config>,
    /// The major version of Wheels that the code must run on: the app's, or the one that it upgrades to.
    pub major: u32,
    pub is_upgrade: bool,
    mentions: OnceCell<Vec<Mention<'a>>>,
    /// Each with its function's position in the API.
    direct_calls: OnceCell<Vec<(Call<'a>, usize)>>,
    query_calls: OnceCell<Vec<Call<'a>>>,
    controllers: OnceCell<Vec<Arc<Controller>>>,
}

impl<'a> Deref for Check<'a> {
    type Target = Analysis<'a>;

    fn deref(&self) -> &Analysis<'a> {
        &self.analysis
    }
}

impl<'a> Check<'a> {
    pub fn new(snapshot: &'a Snapshot, source: &'a Source, upgrade_to: Option<u32>) -> Self {
        let config = snapshot.config();
        Self {
            analysis: Analysis::new(snapshot, source),
            major: upgrade_to.unwrap_or(config.version.major),
            is_upgrade: upgrade_to.is_some(),
            config,
            mentions: OnceCell::new(),
            direct_calls: OnceCell::new(),
            query_calls: OnceCell::new(),
            controllers: OnceCell::new(),
        }
    }

    pub fn is_cfml(&self) -> bool {
        self.source.path.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, &["cfc", "cfm"]))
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
        let is_frameworks = |call: &Call| self.kind != FileKind::Other && !matches!(self.callee(*call), Callee::App(_));
        self.source.calls().filter(is_it).filter(is_frameworks)
    }

    /// The framework's function that gets the call's named arguments, and whether it gets them by position too.
    pub fn receiver_of_arguments(&self, call: Call) -> Option<(&ApiFunction, bool)> {
        match self.callee(call) {
            Callee::Framework(function) => {
                Some((function, true)).filter(|_| self.kind != FileKind::Other || !call.is_on_self())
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
        let is_known = self.trusts_api() && self.snapshot.mixins().complete;
        let bind = |call: Call<'a>| {
            let (function, _) = self.receiver_of_arguments(call).filter(|(_, is_direct)| *is_direct)?;
            let is_sure = match call.receiver().filter(|_| !call.is_on_self()) {
                Some(receiver) => self.type_of(receiver)?.into_model().is_none_or(|on| on.certain),
                None => self.kind != FileKind::Test && self.classes().iter().all(|class| class.complete),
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
        let name = call.name().to_lowercase();
        call.is_on_self()
            && !matches!(self.callee(call), Callee::App(_))
            && (is_one_of(
                &name,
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
            ) || ["validate", "before", "after"].iter().any(|start| name.starts_with(start)))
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
        let is_misread = |call: Call| {
            is_one_of(call.name(), &["resource", "resources"])
                && call.positional(1).is_some_and(|it| it.kind() == Kind::Closure)
        };
        struct Sound(Option<Arc<Routes>>);
        let sound = self.snapshot.derive("", |snapshot| {
            let file = snapshot.source(&snapshot.app().path_in(project::Folder::Config, "routes.cfm"));
            Sound(Some(snapshot.routes()).filter(|routes| {
                routes.complete
                    && routes.problems.is_empty()
                    && !routes.all.is_empty()
                    && !file.is_some_and(|file| file.calls().any(is_misread))
            }))
        });
        sound.0.clone()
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

    pub fn may_have_action(&self, controller: &Controller, action: &str) -> bool {
        let is_private = controller.class.function(action).is_some_and(|function| !function.is_public());
        self.has_view(&controller.name, action) || (!is_private && self.controller_may_have(controller, action))
    }

    pub fn controller_may_have(&self, controller: &Controller, function: &str) -> bool {
        let classes = [controller.class.clone(), self.snapshot.globals()];
        let mut classes = classes.into_iter().chain(self.snapshot.helpers(&controller.name));
        let mixins = self.snapshot.mixins();
        !mixins.complete
            || classes.any(|it| !it.complete || it.function(function).or(it.function("onMissingMethod")).is_some())
            || mixins.for_target("controller").any(|definition| definition.function().is_named(function))
            || self.api.function(&[ApiScope::Controller, ApiScope::View, ApiScope::Global], function).is_some()
    }

    /// Whether a table that no migration creates is unlikely to exist. An older database shows in the models.
    pub fn migrations_make_all_tables(&self) -> bool {
        #[derive(PartialEq)]
        struct MakeAll(bool);
        #[derive(PartialEq)]
        struct OwnTable(Option<String>);
        fn own_table(snapshot: &Snapshot, model: &str) -> OwnTable {
            let model = snapshot.model(model);
            let is_parent = model.path.as_deref().is_some_and(|path| semantic::parents(snapshot).0.contains(path));
            OwnTable(model.table.clone().filter(|_| !is_parent))
        }
        let make_all = self.snapshot.derive_stable("", |snapshot, _| {
            let (schema, models) = (snapshot.schema(), snapshot.model_names());
            let tables = models.iter().filter_map(|name| snapshot.derive_stable(name, own_table).0.clone());
            let (made, older): (Vec<_>, Vec<_>) = tables
                .partition(|name| schema.table(name).is_some_and(|it| it.columns.iter().any(|it| it.primary_key)));
            MakeAll(schema.complete && older.len() * 3 <= made.len())
        });
        make_all.0
    }
}

/// The span of a value without its quotes.
pub fn content_span(node: Node) -> Span {
    node.as_str().map_or(node.span(), |string| string.content_span())
}

/// Like [`project::nearest`], for where an unknown name may be meant: only a slip of one key counts.
pub fn one_slip_from<'n>(name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
    let lower = name.to_lowercase();
    let is_slip = |other: &&str| {
        let other = other.to_lowercase();
        let is_numbered = lower.trim_end_matches(char::is_numeric) == other.trim_end_matches(char::is_numeric);
        !is_numbered && (strsim::osa_distance(&lower, &other) == 1 || lower.replace('_', "") == other.replace('_', ""))
    };
    known.into_iter().filter(|_| name.len() > 3).find(is_slip)
}
