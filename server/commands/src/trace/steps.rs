//! What runs once a route has matched.

use schemars::JsonSchema;
use serde::Serialize;
use syntax::{Call, Node};
use wheels::{Controller, Definition, LayoutChoice, Place, RouteMatch, Snapshot, TemplateKind};

#[derive(Serialize, JsonSchema)]
pub struct Step {
    kind: &'static str,
    name: String,
    /// Null when there is no such file or function, or the name is computed.
    path: Option<String>,
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Step {
    pub fn cells(&self) -> [String; 4] {
        let place = self.path.as_ref().zip(self.line).map_or("-".into(), |(path, line)| format!("{path}:{line}"));
        [self.kind.into(), self.name.clone(), place, self.note.clone().unwrap_or_default()]
    }
}

/// Calls after which Wheels does not render the action's own view.
const ANSWERS: [&str; 7] =
    ["renderView", "renderPage", "renderPartial", "renderText", "renderNothing", "renderWith", "redirectTo"];

struct Tracer<'a> {
    snapshot: &'a Snapshot,
    controller: &'a Controller,
    action: &'a str,
    steps: Vec<Step>,
}

pub fn of(snapshot: &Snapshot, found: &RouteMatch) -> Vec<Step> {
    let controller = snapshot.controller(&found.controller);
    let mut tracer = Tracer { snapshot, controller: &controller, action: &found.action, steps: Vec::new() };
    let name = if found.route.name.is_empty() { &found.route.pattern } else { &found.route.name };
    tracer.add("route", name, Some(&found.route.origin.place), (!found.route.certain).then_some("uncertain"));
    if found.route.redirect.is_none() && !found.controller.eq_ignore_ascii_case("wheels") {
        for middleware in &found.route.middleware {
            tracer.add("middleware", &middleware.text, Some(&middleware.place), None);
        }
        tracer.dispatch();
    }
    tracer.steps
}

impl Tracer<'_> {
    fn add(&mut self, kind: &'static str, name: &str, place: Option<&Place>, note: Option<&str>) {
        let (path, line) = place.map(|place| (place.path.to_string(), place.line)).unzip();
        self.steps.push(Step { kind, name: name.into(), path, line, note: note.map(Into::into) });
    }

    fn dispatch(&mut self) {
        let (controller, action) = (self.controller, self.action);
        for verification in controller.verifications.iter().filter(|verification| verification.actions.includes(action))
        {
            let params: Vec<&str> = verification.params.iter().map(|param| param.text.as_str()).collect();
            self.add("verification", &params.join(","), Some(&verification.place), None);
        }
        self.filters(false);
        let function = controller.action(action).or_else(|| controller.class.function("onMissingMethod"));
        let name = format!("{}#{action}", controller.name);
        self.add(
            "action",
            &name,
            function.map(Definition::place).as_ref(),
            function.is_none().then_some("no such public function"),
        );

        let calls = function.iter().flat_map(|function| function.function().calls());
        let answers: Vec<Call> =
            calls.filter(|call| call.is_on_self() && ANSWERS.iter().any(|name| call.is_named(name))).collect();
        let mut layouts = Vec::new();
        if answers.iter().all(|call| call.is_conditional()) {
            self.own_view(None);
            layouts.push(self.snapshot.layout(controller, action));
        }
        for (call, function) in answers.into_iter().zip(std::iter::repeat(function).flatten()) {
            layouts.extend(self.answer(call, &function.source.place(call.name_span())));
        }
        for layout in layouts {
            match layout {
                LayoutChoice::File(path) => self.template("layout", &path, None),
                LayoutChoice::Unknown => self.add("layout", "", None, Some("chosen at run time")),
                LayoutChoice::None => {}
            }
        }
        self.filters(true);
    }

    fn filters(&mut self, after: bool) {
        let controller = self.controller;
        for filter in controller.filters_for(self.action).filter(|filter| filter.is_after == after) {
            let name = &filter.through.text;
            let shared = self.snapshot.helpers(&controller.name).into_iter().chain([self.snapshot.globals()]);
            let place = std::iter::once(controller.class.clone())
                .chain(shared)
                .find_map(|class| class.function(name).map(Definition::place));
            let notes = [(after, "after"), (!filter.certain, "conditional"), (place.is_none(), "function not found")];
            let notes: Vec<&str> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
            self.add("filter", name, place.as_ref(), Some(&*notes.join(", ")).filter(|note| !note.is_empty()));
        }
    }

    /// Follows a call that renders or redirects, and returns the layout that it brings.
    fn answer(&mut self, call: Call, place: &Place) -> Option<LayoutChoice> {
        let note = call.is_conditional().then_some("conditional");
        let is_page = ["renderView", "renderPage", "renderWith"].iter().any(|name| call.is_named(name));
        if !is_page && !call.is_named("renderPartial") {
            self.add(if call.is_named("redirectTo") { "redirect" } else { "render" }, call.name(), Some(place), note);
            return None;
        }
        let uses = self.snapshot.templates_used(&self.controller.name, call);
        match uses.iter().find(|used| used.kind != TemplateKind::Layout) {
            Some(used) => self.used(used.kind, used.argument, used.path.as_deref(), note),
            None if call.is_named("renderWith") && self.snapshot.view(&self.controller.name, self.action).is_none() => {
                self.add("render", call.name(), Some(place), note);
                return None;
            }
            None => self.own_view(note),
        }
        let named = |layout: Node| {
            layout
                .constant()
                .map_or(LayoutChoice::Unknown, |name| self.snapshot.named_layout(&self.controller.name, &name))
        };
        is_page.then(|| call.named("layout").map_or_else(|| self.snapshot.layout(self.controller, self.action), named))
    }

    fn own_view(&mut self, note: Option<&str>) {
        self.template("view", &self.snapshot.template_path(&self.controller.name, self.action), note);
    }

    fn used(&mut self, kind: TemplateKind, argument: Node, path: Option<&str>, note: Option<&str>) {
        let kind = match kind {
            TemplateKind::View => "view",
            TemplateKind::Partial => "partial",
            TemplateKind::Layout => "layout",
        };
        match path {
            Some(path) => self.template(kind, path, note),
            None => self.add(kind, argument.text(), None, Some("computed name")),
        }
    }

    /// Adds a template and those that it brings in, each once.
    fn template(&mut self, kind: &'static str, path: &str, note: Option<&str>) {
        let name =
            path.strip_prefix(&format!("{}/", self.snapshot.config().views)).unwrap_or(path).trim_end_matches(".cfm");
        if self.steps.iter().any(|step| step.kind == kind && step.name == name) {
            return;
        }
        let Some(source) = self.snapshot.source(path) else {
            return self.add(kind, name, None, Some(&format!("{path} does not exist")));
        };
        self.add(kind, name, Some(&source.place(syntax::Span::default())), note);
        for call in source.calls() {
            for used in self.snapshot.templates_used(&self.controller.name, call) {
                self.used(
                    used.kind,
                    used.argument,
                    used.path.as_deref(),
                    call.is_conditional().then_some("conditional"),
                );
            }
        }
    }
}
