//! What a variable holds before its function writes it: from filters, callers, and the rest of its component or app.

use std::rc::Rc;

use syntax::{Function, Kind, Name, Node, is_one_of};
use wheels::{Controller, FileKind, Filter};

use super::{
    CallSite, Ending, Link, MOST_FILES, Point, Site, Step,
    calls::{Code, Touch},
};
use crate::{
    Analysis, Summary, Use,
    analysis::FileId,
    body::{FrameId, Keys, Scope, Test, Value, Variable},
    summary::files_with,
};

/// The paths on which the request goes on after a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Paths {
    All,
    /// An action's view, and what follows a filter, run only if nothing has been rendered.
    WithoutResponse,
}

/// The branches before an exit are told apart up to this many.
const MOST_BRANCHES: usize = 64;

impl Analysis<'_> {
    pub(super) fn entry_steps(&self, point: Point, keys: Keys, caller: Option<CallSite>) -> Vec<Step> {
        let with_keys = |step: &Step| match *step {
            Step::To(site, link) => site.keys.then(&keys).map_or(Step::Unknown, |keys| Step::To(site.with(keys), link)),
            other => other,
        };
        if let (Point::Start(variable), Some(call)) = (point, caller) {
            return self.passed_on_by(call, variable.scope, variable.name).iter().map(with_keys).collect();
        }
        let known = self.flow.entries.borrow().get(&point).cloned();
        let steps = known.unwrap_or_else(|| {
            let steps = Rc::<[Step]>::from(match point {
                Point::Entry(variable) => self.before_own_writes(variable),
                Point::Start(variable) => self.at_start(variable),
                Point::Anytime(scope, name) => self.at_any_time(scope, name),
                Point::Expression(_) | Point::Value(_) => Vec::new(),
            });
            self.flow.entries.borrow_mut().insert(point, steps.clone());
            steps
        });
        steps.iter().map(with_keys).collect()
    }

    pub(super) fn step_to(&self, point: Point) -> Step {
        Step::To(self.site(point, Keys::default()), Link::Copy)
    }

    fn before_own_writes(&self, variable: Variable) -> Vec<Step> {
        let Variable { frame, scope, name } = variable;
        let is_open = self.body().open_scopes.contains(&(self.body().outer_frame(frame), scope));
        let mut steps = Vec::from_iter(is_open.then_some(Step::Unknown));
        if scope == Scope::Local {
            steps.push(Step::Unset);
            return steps;
        }
        let mut is_settled = false;
        match self.touch_below(variable) {
            Touch::No => {}
            Touch::Unknown => steps.push(Step::Unread),
            Touch::Yes => {
                for called in self.called_from(frame).iter() {
                    let Some(node) = self.source.node(called.node) else { continue };
                    match self.touch_by(&called.code, scope, name) {
                        Touch::No => {}
                        Touch::Unknown => steps.push(Step::Unread),
                        Touch::Yes => {
                            let left = self.left_by(&called.code, node, scope, name);
                            is_settled |= !node.is_conditional() && self.settles(&called.code, &left, variable);
                            steps.extend(left);
                        }
                    }
                }
            }
        }
        // The way on to the start then leads through the function that is called.
        steps.extend((!is_settled).then(|| self.step_to(Point::Start(variable))));
        steps
    }

    /// Whether the steps into a function that is called account for all that the variable can be.
    fn settles(&self, code: &Code, steps: &[Step], variable: Variable) -> bool {
        let Code::Function(file, frame) = *code else { return false };
        let leads_back = file == self.id && matches!(self.kind, FileKind::Controller(_)) && self.stands_alone();
        let is_replaced = |step: &Step| matches!(step, Step::To(site, _) if self.is_replaced(*site, variable.scope));
        (file, frame) != (self.id, variable.frame) && (leads_back || steps.iter().all(is_replaced))
    }

    fn left_by(&self, code: &Code, call: Node, scope: Scope, name: Name) -> Vec<Step> {
        let returned = Link::Returned(CallSite { file: self.id, node: call.id() });
        let (file, frame, link) = match code {
            Code::Function(file, frame) => (Some(*file), *frame, returned),
            Code::Template(path) if call.kind() == Kind::Tag => (self.id_at(path), FrameId::TOP, returned),
            // A partial uses the same names for its own ends, and may well run after the use.
            Code::Template(path) => (self.id_at(path), FrameId::TOP, Link::Fallback),
            Code::Unknown => (None, FrameId::TOP, returned),
        };
        let sites = file.map(|file| self.sites_at_exits(file, Variable { frame, scope, name }, Paths::All));
        sites.into_iter().flatten().map(|site| Step::To(site, link)).collect()
    }

    /// The values with which a function or a template leaves a variable.
    pub(super) fn sites_at_exits(&self, file: FileId, variable: Variable, paths: Paths) -> Vec<Site> {
        let goes_on = |ending: Ending| ending == Ending::Returns || (ending == Ending::Responds && paths == Paths::All);
        self.in_file(file, |file| {
            let body = file.body();
            let exits = body.exits(variable.frame).iter().filter(|exit| goes_on(file.ending_of_exit(exit)));
            let mut pending: Vec<_> = exits.map(|exit| file.site_at(variable, exit.offset, Keys::default())).collect();
            let (mut sites, mut splits) = (Vec::new(), 0);
            while let Some(site) = pending.pop() {
                match site.point {
                    Point::Value(value) if paths != Paths::All && splits < MOST_BRANCHES => match body.value(value) {
                        Value::Merged { arms, .. } => {
                            splits += 1;
                            let live = arms.iter().filter(|arm| goes_on(file.ending_of_branch(arm.branch)));
                            let silent = live.filter(|arm| !arm.has_responded);
                            pending.extend(silent.map(|arm| file.site(file.point_of(arm.value), site.keys)));
                        }
                        _ => sites.push(site),
                    },
                    _ => sites.push(site),
                }
            }
            sites.dedup();
            sites
        })
    }

    /// The variable as the caller has it when it makes the call.
    pub(super) fn passed_on_by(&self, call: CallSite, scope: Scope, name: Name) -> Vec<Step> {
        self.in_file(call.file, |file| {
            let Some(node) = file.source.node(call.node) else { return vec![Step::Unknown] };
            let shares_variables = node
                .as_call()
                .is_none_or(|call| call.is_on_self() || call.receiver().is_some_and(|on| on.is_identifier("super")));
            let is_per_component = matches!(scope, Scope::Variables | Scope::This | Scope::Params);
            if is_per_component && !shares_variables {
                return vec![self.step_to(Point::Anytime(scope, name))];
            }
            // An included template also sees the local variables of the function that includes it.
            let written = Some(scope).filter(|_| node.kind() != Kind::Tag || scope != Scope::Variables);
            let variable = file.body().variable_at(written, name, node.span().start);
            let site = match file.site_at(variable, node.span().start, Keys::default()) {
                Site { point: Point::Entry(_), .. } if file.runs_only(node, variable) => {
                    file.site(Point::Start(variable), Keys::default())
                }
                site => site,
            };
            vec![Step::To(site, Link::Passed(call))]
        })
    }

    /// Whether no call before this one touches the variable, so that it arrives as its function got it.
    fn runs_only(&self, call: Node, variable: Variable) -> bool {
        let Variable { frame, scope, name } = variable;
        let called = self.called_from(self.body().outer_frame(frame));
        let mut earlier = called.iter().take_while(|called| called.node < call.id());
        scope != Scope::Local
            && !self.body().open_scopes.contains(&(frame, scope))
            && earlier.all(|called| self.touch_by(&called.code, scope, name) == Touch::No)
    }

    fn at_start(&self, variable: Variable) -> Vec<Step> {
        let function = self.body().function(variable.frame).and_then(|id| self.source.node(id)?.as_function());
        let steps = match function {
            None if self.source.component().is_none() => self.at_template_start(variable.scope, variable.name),
            Some(function) if matches!(self.kind, FileKind::Controller(_)) => self.in_controller(function, variable),
            _ => Vec::new(),
        };
        if steps.is_empty() { vec![self.step_to(Point::Anytime(variable.scope, variable.name))] } else { steps }
    }

    /// A controller's function is a filter, is called by others, or is an action. It is empty where that is not known.
    fn in_controller(&self, function: Function, variable: Variable) -> Vec<Step> {
        let (controller, Variable { scope, name, .. }) = (self.controller(), variable);
        let (mut steps, stands_alone) = (Vec::new(), self.stands_alone());
        for (position, filter) in controller.filters.iter().enumerate() {
            if filter.through.is(function.name()) && !filter.is_after {
                let earlier = controller.filters[..position].iter().filter(|other| may_run_together(other, filter));
                let earlier = earlier.map(|other| (other, runs_whenever(other, filter)));
                steps.extend(self.after_filters(&controller, earlier, scope, name));
            }
        }
        let is_filter = controller.filters.iter().any(|filter| filter.through.is(function.name()));
        if !stands_alone || (is_filter && steps.is_empty()) {
            return steps;
        }
        for call in self.calls_named(self.id, function.key()) {
            let own = self.source.node(call.node).and_then(Node::as_call).filter(|call| call.is_on_self());
            if own.is_some_and(|call| !function.span().contains(call.span())) {
                steps.extend(self.passed_on_by(call, scope, name));
            }
        }
        // A view calls its controller's functions too, public or not.
        let is_view_helper = || {
            let callers = files_with(self.snapshot, function.key(), &[Use::Called]);
            callers.iter().any(|file| !matches!(file.kind, FileKind::Controller(_) | FileKind::Model(_)))
        };
        let is_handler = controller.verifications.iter().flat_map(|it| &it.handler).any(|it| it.is(function.name()));
        if steps.is_empty() && !is_handler && controller.action(function.name()).is_some() && !is_view_helper() {
            return self.before_action(&controller, function.name(), scope, name);
        }
        steps
    }

    pub(super) fn before_action(&self, controller: &Controller, action: &str, scope: Scope, name: Name) -> Vec<Step> {
        let filters: Vec<_> = controller.filters_for(action).map(|filter| (filter, filter.certain)).collect();
        self.after_filters(controller, filters.into_iter(), scope, name)
    }

    /// Each filter comes with whether it is sure to run.
    fn after_filters<'f>(
        &self,
        controller: &Controller,
        filters: impl DoubleEndedIterator<Item = (&'f Filter, bool)>,
        scope: Scope,
        name: Name,
    ) -> Vec<Step> {
        let mut steps = Vec::from_iter((!controller.complete).then_some(Step::Unread));
        for (filter, is_sure) in filters.rev().filter(|(filter, _)| !filter.is_after) {
            let Some((file, frame)) = self.filter_code(controller, filter) else {
                steps.push(Step::Unread);
                continue;
            };
            match self.touch_by(&Code::Function(file, frame), scope, name) {
                Touch::No => continue,
                Touch::Unknown => {
                    steps.push(Step::Unread);
                    continue;
                }
                Touch::Yes => {}
            }
            let sites = self.sites_at_exits(file, Variable { frame, scope, name }, Paths::WithoutResponse);
            // The controller's own filter leads on to those before it. One from elsewhere does not know them.
            let leads_on = controller.path.as_deref().and_then(|path| self.id_at(path)) == Some(file);
            let is_settled = leads_on || sites.iter().all(|site| self.is_replaced(*site, scope));
            steps.extend(sites.into_iter().map(|site| Step::To(site, Link::Copy)));
            if is_sure && is_settled {
                return steps;
            }
        }
        steps.extend(self.before_request(controller, scope, name));
        steps
    }

    fn filter_code(&self, controller: &Controller, filter: &Filter) -> Option<(FileId, FrameId)> {
        let mut classes = [controller.class.clone(), self.snapshot.globals()].into_iter();
        classes.find_map(|class| Some(self.code_of(class.function(&filter.through.text)?)))
    }

    /// Whether the value no longer is the one that its function got. A request's value that is checked counts too.
    fn is_replaced(&self, site: Site, scope: Scope) -> bool {
        let Point::Value(value) = site.point else { return false };
        let is_own = |value: &Value| match value {
            Value::Tested { test, .. } => scope.is_input() && *test != Test::Exists,
            other => matches!(other, Value::Written { .. }),
        };
        self.in_file(site.file, |file| file.body().always(value, is_own))
    }

    /// A controller is made anew for each request, so only what sets it up can have run.
    fn before_request(&self, controller: &Controller, scope: Scope, name: Name) -> Vec<Step> {
        if !matches!(scope, Scope::Variables | Scope::This) {
            return vec![self.step_to(Point::Anytime(scope, name))];
        }
        let is_set_up = |function: Option<Node>| function.is_none_or(|it| is_one_of(it.name(), &["config", "init"]));
        let mut steps = vec![Step::Unset];
        for path in controller.class.lineage.iter() {
            steps.extend(self.writes_in(path, scope, name, &is_set_up));
        }
        let is_injected = controller.services.iter().any(|service| service.is(name.as_str()));
        steps.extend(is_injected.then_some(Step::Unknown));
        steps.extend((!controller.class.complete).then_some(Step::Unread));
        steps
    }

    /// The values with which those functions of a file that `count` leave a variable that they write.
    pub(super) fn writes_in(
        &self,
        path: &str,
        scope: Scope,
        name: Name,
        counts: &dyn Fn(Option<Node>) -> bool,
    ) -> Vec<Step> {
        let sets_it = Summary::of(self.snapshot, path).has(name.as_str(), &[Use::Sets(scope)]);
        let Some(id) = sets_it.then(|| self.id_at(path)).flatten() else { return Vec::new() };
        self.in_file(id, |file| {
            let (body, mut steps) = (file.body(), Vec::new());
            for variable in body.frames().map(|frame| Variable { frame, scope, name }) {
                let written = body.written(variable);
                if written.is_empty() || !counts(body.function(variable.frame).and_then(|id| file.source.node(id))) {
                    continue;
                }
                let sites = file.sites_at_exits(id, variable, Paths::All);
                // What a function writes before it redirects is still there in the next request.
                let outlasts = !matches!(scope, Scope::Variables | Scope::Request) || sites.is_empty();
                steps.extend(sites.into_iter().map(|site| Step::To(site, Link::Copy)));
                steps.extend(written.last().filter(|_| outlasts).map(|last| file.step_to(Point::Value(*last))));
            }
            steps
        })
    }

    fn at_any_time(&self, scope: Scope, name: Name) -> Vec<Step> {
        match scope {
            _ if scope.is_input() => vec![Step::Input(scope, Some(name))],
            Scope::Variables => self.in_component(name),
            Scope::Session | Scope::Client | Scope::Request | Scope::Application | Scope::Server => {
                let mut steps = self.set_in_app(scope, name, |_| true);
                // The app fills these itself, as a rule. Wheels and the engine share `request` and `server` with it.
                let setters = files_with(self.snapshot, name, &[Use::Sets(scope)]).len();
                let is_apps =
                    matches!(scope, Scope::Session | Scope::Application) && (1..=MOST_FILES).contains(&setters);
                steps.push(if is_apps && !steps.is_empty() { Step::Unread } else { Step::Unknown });
                steps
            }
            _ => vec![Step::Unknown],
        }
    }

    pub(super) fn set_in_app(&self, scope: Scope, name: Name, counts: impl Fn(&FileKind) -> bool) -> Vec<Step> {
        let files = files_with(self.snapshot, name, &[Use::Sets(scope)]);
        let files = files.iter().filter(|file| counts(&file.kind)).take(MOST_FILES);
        files.flat_map(|file| self.writes_in(&file.path, scope, name, &|_| true)).collect()
    }

    /// Any function of the component may have run before.
    fn in_component(&self, name: Name) -> Vec<Step> {
        let class = &self.classes()[0];
        let mut paths = class.lineage.clone();
        paths.extend(class.definitions.iter().map(|definition| definition.source.path.clone()));
        paths.sort();
        paths.dedup();
        let mut steps: Vec<_> =
            paths.iter().flat_map(|it| self.writes_in(it, Scope::Variables, name, &|_| true)).collect();
        let may_be_given = paths.iter().filter_map(|path| self.snapshot.source(path)).any(|source| {
            let is_open = Summary::of(self.snapshot, &source.path).has("", &[Use::Opens(Scope::Variables)]);
            is_open || source.nodes_of(Kind::Property).any(|property| property.key() == name)
        });
        // A service or a model keeps its variables. Where requests or specs come and go, the order is not known.
        let keeps_them = self.stands_alone() && matches!(self.kind, FileKind::Other | FileKind::Model(_));
        let is_set_elsewhere = || {
            let setters = files_with(self.snapshot, name, &[Use::Sets(Scope::Variables)]);
            setters.iter().any(|file| self.may_share_variables(&file.kind, &file.path))
        };
        // Wheels' migrations, specs and jobs have variables of their own. Its models and controllers have few.
        let has_other_base = class.base.is_some() && !matches!(self.kind, FileKind::Model(_) | FileKind::Controller(_));
        let may_be_given = may_be_given || has_other_base || class.includes_framework;
        let is_guess = !keeps_them && !steps.is_empty();
        let is_unknown = is_guess || may_be_given || !class.complete || (steps.is_empty() && is_set_elsewhere());
        steps.push(if is_unknown { Step::Unknown } else { Step::Unset });
        steps
    }

    /// Whether code of another file, which is no parent of this one, can run in the same `variables`.
    fn may_share_variables(&self, other: &FileKind, path: &str) -> bool {
        use FileKind::*;
        let is_mixed_in = !path.to_ascii_lowercase().ends_with(".cfc");
        match (&self.kind, other) {
            (Other, _) if self.stands_alone() => is_mixed_in && *other == Other,
            (Model(_), Model(_)) | (Controller(_), Controller(_)) => !self.stands_alone() || is_mixed_in,
            (Model(_), _) => matches!(other, Global | Other) && is_mixed_in,
            (Controller(_) | Helpers { .. }, Model(_)) => false,
            (Controller(_), _) => is_mixed_in,
            _ => true,
        }
    }
}

fn may_run_together(one: &Filter, other: &Filter) -> bool {
    let meets = |one: &Filter, other: &Filter| one.actions.only.iter().any(|it| other.actions.includes(&it.text));
    (one.actions.only.is_empty() && other.actions.only.is_empty()) || meets(one, other) || meets(other, one)
}

fn runs_whenever(one: &Filter, other: &Filter) -> bool {
    let covers = match &other.actions.only[..] {
        [] => one.actions.only.is_empty() && one.actions.except.iter().all(|it| !other.actions.includes(&it.text)),
        listed => listed.iter().all(|action| one.actions.includes(&action.text)),
    };
    one.certain && covers
}
