//! What a variable holds as a view, a partial or a layout starts.

use syntax::{Call, Kind, Name, Node, is_one_of};
use wheels::{Controller, FileKind};

use super::{CallSite, Link, MOST_FILES, Point, Step, entries::Paths};
use crate::{
    Analysis,
    body::{Keys, Scope, Variable},
    renderers::{callers_of, calls_in, is_nested_too_deep},
};

/// The arguments that Wheels takes for itself, and does not hand to the template.
const OPTIONS: &[&str] = &["partial", "layout", "cache", "query", "template", "controller", "action", "spacer"];

impl Analysis<'_> {
    pub(super) fn at_template_start(&self, scope: Scope, name: Name) -> Vec<Step> {
        if is_nested_too_deep(self.snapshot, &self.source.path) {
            return vec![Step::Unknown];
        }
        let (calls, are_all) = self.rendering_calls();
        let mut steps: Vec<_> = calls.iter().flat_map(|call| self.handed_over_by(*call, scope, name)).collect();
        steps.extend((!are_all).then_some(Step::Unknown));
        match &self.kind {
            FileKind::View { controller, action } if !controller.is_empty() => {
                let controller = self.snapshot.controller(controller);
                // A view that only other actions render is rarely meant to be requested by its own name.
                if calls.is_empty() || controller.class.function(action).is_some() {
                    steps.extend(self.after_action(&controller, action, scope, name));
                }
                // Its action never gets here, so it is rendered in some way that the source does not show.
                if steps.is_empty() {
                    let code = controller.class.function(action).map(|definition| self.code_of(definition));
                    let sites = code
                        .map(|(file, frame)| self.sites_at_exits(file, Variable { frame, scope, name }, Paths::All));
                    steps.extend(sites.into_iter().flatten().map(|site| Step::To(site, Link::Copy)));
                    steps.push(Step::Unknown);
                }
            }
            // Too many actions and views lead to a layout, so the search starts from those that set the name.
            FileKind::View { .. } | FileKind::Layout { .. } if scope == Scope::Variables => {
                let own = self.kind.controller();
                steps.extend(self.set_in_app(scope, name, |kind| runs_before_layout(kind, own)));
                steps.push(Step::Unknown);
            }
            FileKind::View { .. } | FileKind::Layout { .. } => steps.push(self.step_to(Point::Anytime(scope, name))),
            // Something that the source does not show includes it.
            _ if calls.is_empty() && scope == Scope::Variables => steps.push(Step::Unknown),
            _ => {}
        }
        steps
    }

    /// The calls and includes that name this template, and whether they are all.
    pub(crate) fn rendering_calls(&self) -> (Vec<CallSite>, bool) {
        let (callers, mut calls) = (callers_of(self.snapshot, &self.source.path), Vec::new());
        for caller in callers.0.iter().take(MOST_FILES) {
            let Some(file) = self.id_at(caller) else { continue };
            let nodes = calls_in(self.snapshot, caller, &self.source.path);
            calls.extend(nodes.into_iter().map(|node| CallSite { file, node }));
        }
        (calls, callers.0.len() <= MOST_FILES)
    }

    /// Whether all that renders this template is `sendEmail`.
    pub fn is_mailed(&self) -> bool {
        let mails = |call: &CallSite| {
            self.in_file(call.file, |file| file.source.node(call.node).is_some_and(|it| it.is_named("sendEmail")))
        };
        let (calls, _) = self.rendering_calls();
        !calls.is_empty() && calls.iter().all(mails)
    }

    fn handed_over_by(&self, call: CallSite, scope: Scope, name: Name) -> Vec<Step> {
        let is_argument = scope == Scope::Variables && !is_one_of(name.as_str(), OPTIONS);
        let given = self.in_file(call.file, |file| {
            let node = file.source.node(call.node).filter(|node| is_argument && node.kind() == Kind::Call)?;
            // `usesLayout` only chooses the layout, which runs after any action.
            if node.is_named("usesLayout") {
                return Some((Step::Unknown, true));
            }
            let is_named = node.arguments().any(|argument| argument.is(name.as_str()));
            Some((file.given_in(call, name, usize::MAX, Keys::default())?, is_named))
        });
        match given {
            Some((step, true)) => vec![step],
            Some((step, false)) => [step].into_iter().chain(self.passed_on_by(call, scope, name)).collect(),
            None => self.passed_on_by(call, scope, name),
        }
    }

    /// The variable as an action leaves it for its own view.
    pub(super) fn after_action(&self, controller: &Controller, action: &str, scope: Scope, name: Name) -> Vec<Step> {
        let Some(definition) = controller.class.function(action) else {
            return self.before_action(controller, action, scope, name);
        };
        let (file, frame) = self.code_of(definition);
        let variable = Variable { frame, scope, name };
        let sites = self.sites_at_exits(file, variable, Paths::WithoutResponse);
        let mut steps: Vec<_> = sites.into_iter().map(|site| Step::To(site, Link::Copy)).collect();
        for call in definition.function().calls().filter(|call| renders_own_view(*call)) {
            steps.extend(self.handed_over_by(CallSite { file, node: call.id() }, scope, name));
        }
        // An inherited action does not know the filters of this controller.
        if definition.level > 0 {
            steps.extend(self.before_action(controller, action, scope, name));
        }
        steps
    }
}

fn renders_own_view(call: Call) -> bool {
    let names_another = ["action", "template"].iter().any(|name| call.named(name).and_then(Node::constant).is_some());
    call.is_on_self() && is_one_of(call.name(), &["renderView", "renderPage", "renderWith"]) && !names_another
}

fn runs_before_layout(kind: &FileKind, own: Option<&str>) -> bool {
    let is_own =
        |other: &str| other.eq_ignore_ascii_case("Controller") || own.is_none_or(|it| it.eq_ignore_ascii_case(other));
    matches!(kind, FileKind::Controller(_) | FileKind::View { .. }) && kind.controller().is_some_and(is_own)
}
