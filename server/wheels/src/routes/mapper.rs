//! The mapper object: its blocks, and which call does what.

use std::sync::Arc;

use project::inflect::hyphenize;

use super::{
    frame::{Block, Frame},
    lookup::Routes,
    middleware,
    route::{Origin, RouteProblem, RouteProblemKind},
};
use crate::{
    Config, Place, Snapshot,
    eval::{Argument, Host, Invocation, Reply, Value},
};

const MAPPER: Value = Value::Handle(0);
/// Blocks nested deeper than this are runaway code.
const MAX_BLOCKS: usize = 200;

pub struct Mapper<'a> {
    pub snapshot: &'a Snapshot,
    pub config: &'a Config,
    pub stack: Vec<Frame>,
    pub routes: Routes,
    pub keeps_methods: bool,
    pub map_format: bool,
    /// Whether the routes are those of Wheels 1.
    pub adds_routes: bool,
    started: bool,
    /// The block that the latest call closed, if that call was `end()`.
    just_closed: Option<Place>,
}

impl<'a> Mapper<'a> {
    pub fn new(snapshot: &'a Snapshot, config: &'a Config) -> Self {
        let routes = Routes { complete: true, literals_first: config.at_least(4, 0, 0), ..Routes::default() };
        Self {
            snapshot,
            config,
            stack: Vec::new(),
            routes,
            keeps_methods: true,
            map_format: true,
            adds_routes: config.version.major < 2,
            started: false,
            just_closed: None,
        }
    }

    pub fn finish(mut self, readable: bool) -> Routes {
        self.routes.complete &= readable && !(self.started && self.adds_routes);
        self.report_unclosed();
        self.routes
    }

    /// A flat app that neither has Wheels nor names its version is otherwise taken for one of Wheels 2.
    fn may_be_wheels_1(&self) -> bool {
        let is_guessed = self.config.version.major == 2 && self.snapshot.installation().version.is_none();
        self.adds_routes || (is_guessed && !self.started && self.snapshot.find("wheels/Model.cfc").is_none())
    }

    fn report_unclosed(&mut self) {
        // The `end()` that was meant for the mapper closes the block that lacks its own.
        let innermost = self.stack.drain(..).filter_map(|frame| frame.opened).next_back();
        let blamed = innermost.map(|innermost| self.just_closed.take().unwrap_or(innermost));
        if let Some(place) = blamed.filter(|_| self.routes.complete) {
            self.report(RouteProblemKind::Unclosed, &place);
        }
    }

    pub fn report(&mut self, kind: RouteProblemKind, place: &Place) {
        self.routes.problems.push(RouteProblem { kind, place: place.clone() });
    }

    /// The framework throws here, so it never has a table.
    pub fn refuse(&mut self, reason: &'static str, place: &Place) {
        self.report(RouteProblemKind::Invalid(reason), place);
        self.routes.complete = false;
    }

    pub fn top(&self) -> Frame {
        self.stack.last().cloned().unwrap_or_default()
    }

    pub fn open(&mut self, own: Frame) {
        self.routes.complete &= self.stack.len() < MAX_BLOCKS;
        self.stack.truncate(MAX_BLOCKS);
        self.stack.push(self.top().open(own));
    }

    pub fn end(&mut self, place: &Place) {
        match self.stack.last().map(|frame| frame.block) {
            Some(Block::Resource | Block::Resources) => self.add_resource_routes(),
            None if self.routes.complete => {
                self.report(RouteProblemKind::ExtraEnd, place);
                self.routes.complete = false;
            }
            _ => {}
        }
        self.stack.pop();
    }

    /// Opens `member()` or `collection()`.
    pub fn open_side(&mut self, block: Block, place: &Place) {
        let path = self.top().resource.map(|resource| match block {
            Block::Member => resource.member_path.clone(),
            _ => resource.collection_path.clone(),
        });
        if path.is_none() && self.routes.complete {
            self.refuse("member and collection routes need a resource around them", place);
        }
        self.open(Frame { block, path, opened: Some(place.clone()), ..Frame::default() });
    }

    fn start(&mut self, call: &mut Invocation) {
        call.bind("restful,methods,mapFormat");
        self.report_unclosed();
        self.routes.complete &= call.knows("restful,methods,mapFormat");
        self.keeps_methods = call.flag("restful").unwrap_or(true) || call.flag("methods").unwrap_or(false);
        self.map_format = call.flag("mapFormat").unwrap_or(true);
        self.started = true;
        self.stack.push(Frame { opened: Some(call.place.clone()), ..Frame::default() });
    }

    /// Opens the block of `scope` or of one of its short forms. Returns whether that call takes a callback.
    fn scope(&mut self, call: &mut Invocation) -> bool {
        call.bind(match call.name.as_str() {
            "namespace" => "name,package,path",
            "package" => "name,package",
            "controller" => "controller,name,path",
            "group" => "name,path,constraints,callback",
            "api" => "path,name,constraints,callback",
            "version" => "number,path,name,callback",
            _ => "name,path,package,controller,shallow,shallowPath,shallowName,constraints,middleware,binding,callback",
        });
        let given = |name| call.text(name).map(str::to_owned);
        let version = || {
            call.text("number")
                .and_then(|number| number.parse::<f64>().ok())
                .map(|number| format!("v{}", number.trunc()))
        };
        let (name, path, package) = match call.name.as_str() {
            "namespace" => (None, call.text("name").map(hyphenize), given("name")),
            "package" => (None, None, given("name")),
            "controller" => (given("controller"), call.text("controller").map(hyphenize), None),
            "api" => (Some("api".into()), Some("api".into()), None),
            "version" => (version(), version(), None),
            _ => (None, None, None),
        };
        let mut own = Frame {
            name: given("name").or(name),
            path: given("path").or(path),
            package: given("package").or(package),
            controller: given("controller"),
            middleware: middleware::given_to(call).unwrap_or_default(),
            ..block_options(call)
        };
        own.uncertain |= !call.knows("name,path,package,controller,number");
        let passes_everything_on = self.config.at_least(4, 0, 4);
        if !passes_everything_on && matches!(call.name.as_str(), "namespace" | "package") {
            let path = own.path.filter(|_| call.name == "namespace");
            own = Frame {
                name: own.name,
                package: own.package,
                path,
                opened: own.opened,
                uncertain: own.uncertain,
                ..Frame::default()
            };
        }
        self.open(own);
        passes_everything_on || matches!(call.name.as_str(), "group" | "api" | "version")
    }

    fn method(&mut self, call: &mut Invocation) -> Reply {
        self.routes.complete &= call.certain;
        self.just_closed = self.stack.last().filter(|_| call.name == "end").and_then(|frame| frame.opened.clone());
        let mut takes_callback = false;
        match call.name.as_str() {
            "end" => self.end(&call.place),
            "get" | "post" | "put" | "patch" | "delete" | "$match" => self.verb(call),
            "root" => self.root(call),
            "wildcard" => self.wildcard(call),
            "health" => self.health(call),
            "resource" | "resources" => takes_callback = self.resource(call),
            "member" => self.open_side(Block::Member, &call.place),
            "collection" => self.open_side(Block::Collection, &call.place),
            "scope" | "namespace" | "package" | "controller" | "group" | "api" | "version" => {
                takes_callback = self.scope(call)
            }
            "constraints" => {
                let named =
                    call.arguments.iter().filter_map(|argument| Some((argument.name.clone()?, argument.value.clone())));
                let constraints = constraints(Some(&Value::Struct(named.collect()))).filter(|_| !call.hidden);
                let (opened, uncertain) = (Some(call.place.clone()), constraints.is_none());
                self.open(Frame {
                    constraints: constraints.unwrap_or_default(),
                    opened,
                    uncertain,
                    ..Frame::default()
                });
            }
            name if name.starts_with("where") => self.constrain_last(call),
            _ => self.note_unknown_call(call),
        }
        match call.get("callback").map(|callback| &callback.value) {
            Some(Value::Closure(site)) if takes_callback => return Reply::Callback(site.clone(), MAPPER),
            Some(Value::Closure(_)) => self.report(RouteProblemKind::IgnoredCallback, &call.place),
            Some(_) => self.note_unknown_call(call),
            None => {}
        }
        Reply::Value(MAPPER)
    }
}

impl Host for Mapper<'_> {
    fn call(&mut self, call: &mut Invocation) -> Reply {
        match (&call.receiver, call.name.as_str()) {
            (None, "mapper") => {
                self.start(call);
                return Reply::Value(MAPPER);
            }
            (None, "addroute" | "adddefaultroutes") if self.may_be_wheels_1() => {
                self.adds_routes = true;
                match call.name.as_str() {
                    "addroute" => self.add_route(call),
                    _ => self.add_default_routes(&call.place, call.certain),
                }
                return Reply::Value(Value::Unknown);
            }
            (Some(MAPPER), _) => {
                let reply = self.method(call);
                self.note_computed_name(call);
                return reply;
            }
            (receiver, name) => {
                let escapes = call.arguments.iter().any(|argument| argument.value == MAPPER);
                let adds_routes =
                    matches!(name, "addroute" | "drawroutes" | "mapper" | "$include" | "evaluate" | "invoke");
                let may_be_mapper = self.started
                    && *receiver == Some(Value::Unknown)
                    && "get post put patch delete resource resources root wildcard end"
                        .split(' ')
                        .any(|known| known == name);
                if escapes || adds_routes || may_be_mapper || self.may_add_routes(call) {
                    self.note_unknown_call(call);
                }
            }
        }
        Reply::Unhandled
    }

    fn after_callback(&mut self, call: &Invocation) {
        self.end(&call.place);
    }
}

/// What scopes and resources both take.
pub fn block_options(call: &Invocation) -> Frame {
    let constraints = constraints(call.get("constraints").map(|argument| &argument.value));
    Frame {
        opened: Some(call.place.clone()),
        uncertain: !call.certain || constraints.is_none() || !call.knows("shallow,shallowPath,shallowName"),
        shallow: call.flag("shallow"),
        shallow_path: call.text("shallowPath").map(Into::into),
        shallow_name: call.text("shallowName").map(Into::into),
        binding: call.text("binding").map(Into::into),
        constraints: constraints.unwrap_or_default(),
        ..Frame::default()
    }
}

/// `None` when they are given but not known.
pub fn constraints(value: Option<&Value>) -> Option<Vec<(String, String)>> {
    match value {
        Some(Value::Struct(entries)) => {
            entries.iter().map(|(name, regex)| Some((name.clone(), regex.text()?.into()))).collect()
        }
        Some(_) => None,
        None => Some(Vec::new()),
    }
}

pub fn origin(call: &Invocation) -> Arc<Origin> {
    let place = |name| call.get(name).map(Argument::place);
    Arc::new(Origin {
        call: call.name.clone(),
        place: call.place.clone(),
        name: place("name"),
        to: place("to"),
        controller: place("controller"),
        action: place("action"),
    })
}
