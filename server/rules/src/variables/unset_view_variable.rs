use std::collections::HashSet;

use semantic::{Definedness, Renderer, Scope, Target, Use, Variable, anywhere, renderers};
use syntax::Name;
use wheels::Place;

use super::{
    gap::Gap,
    reads::{MOST_SUGGESTIONS, is_given, may_be_column, meant_variable, names_function, node_of},
};
use crate::{prelude::*, words::is_written_once};

pub const RULE: Rule = Rule {
    name: "unset-view-variable",
    severity: Severity::Warning,
    doc: "A view reads a variable that its action does not pass on. The action keeps it to itself with `var` or \
          `local.`, neither it nor its filters set it, or a `catch` or a branch leaves it unset. A variable with a \
          default, or one that the view asks about, is left alone.",
    example: Example {
        within: "view",
        wrong: "<cfoutput>#potss.recordCount#</cfoutput>",
        right: "<cfoutput>#posts.recordCount#</cfoutput>",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    if check.is_template() {
        in_template(check, found);
    } else if let FileKind::Controller(_) = check.kind {
        in_controller(check, found);
    }
}

fn in_template(check: &Check, found: &mut Findings) {
    let reads = check.reads().iter().filter(|read| !read.is_optional).map(|read| node_of(check, read));
    let in_strings =
        check.certain_mentions().filter(|it| it.target == Target::Variable && it.node.kind() == Kind::String);
    let mut uses: Vec<_> = reads.chain(in_strings.map(|mention| mention.node).filter(|it| !has_default(*it))).collect();
    uses.sort_by_key(|node| node.id());
    let mut seen = HashSet::new();
    for node in uses {
        let Some(path) = check.variable_path(node).filter(|path| path.variable.scope == Scope::Variables) else {
            continue;
        };
        let (variable, name) = (path.variable, path.span.of(check.source.text()));
        // A `cfparam` throws first, and the first read shows what the value was needed for.
        if check.definedness(variable, path.span.start) != Definedness::Unset
            || !seen.insert((variable, param_around(node).is_some()))
            || node.enclosing_function().is_some()
            || check.is_asked_about(variable)
            || is_given(name)
        {
            continue;
        }
        // `arguments` and `local` hold what Wheels passes and uses.
        let is_of_wheels = path.prefix == Some(Scope::Local);
        if let Some(place) = kept_local(check, variable).filter(|_| !is_of_wheels && !may_be_column(check, node)) {
            let message = format!(
                "`{name}` is local to its function, so the view cannot see it. Set it without `var` or `local.`."
            );
            found.add(path.span, message).related(&place, "Set here");
            continue;
        }
        let is_sure = !is_of_wheels && is_page(check) && !check.may_arrive(variable) && !may_be_set_unseen(check, name);
        if (!is_sure && !is_lone_word(check, name)) || names_function(check, name) || may_be_column(check, node) {
            continue;
        }
        let meant = (found.all.len() < MOST_SUGGESTIONS).then(|| meant_variable(check, node, name)).flatten();
        if is_sure {
            found
                .add(path.span, format!("Neither this view's action nor its filters set `{name}`."))
                .suggest(name, meant);
        } else if meant.is_some() {
            found.add(path.span, format!("Nothing sets `{name}`.")).suggest(name, meant);
        }
    }
}

fn is_lone_word(check: &Check, name: &str) -> bool {
    !anywhere(check.snapshot, name, &[Use::Assigned, Use::Key], |_| true) && is_written_once(check, name)
}

fn param_around(name: Node<'_>) -> Option<Node<'_>> {
    name.ancestors().nth(1).filter(|tag| tag.kind() == Kind::Tag && tag.is_named("param"))
}

fn has_default(name: Node) -> bool {
    param_around(name).is_some_and(|tag| tag.attribute("default").is_some())
}

/// Whether an action of this name leads to the view. Other templates also get arguments and columns.
fn is_page(check: &Check) -> bool {
    matches!(&check.kind, FileKind::View { action, .. } if check.controller().action(action).is_some())
}

/// Whether code that is not followed to this view could set the name.
fn may_be_set_unseen(check: &Check, name: &str) -> bool {
    let (controller, sets) = (check.controller(), &[Use::Sets(Scope::Variables)]);
    let runs_in_every_controller = |kind: &FileKind| match kind {
        FileKind::Controller(name) => name.is_empty(),
        other => matches!(other, FileKind::Helpers { .. } | FileKind::Global),
    };
    // Any action may then render this view, and a filter that is misnamed is reported itself.
    let is_listed_well = |filter: &wheels::Filter| {
        filter.actions.only.iter().all(|action| check.may_have_action(&controller, &action.text))
    };
    let is_obscure = || {
        let mut sources = controller.class.lineage.iter().filter_map(|path| check.snapshot.source(path));
        !controller.filters.iter().all(is_listed_well)
            || sources.any(|source| source.calls().any(renders_computed_view))
    };
    anywhere(check.snapshot, name, sets, runs_in_every_controller)
        || (anywhere(check.snapshot, name, sets, |kind| matches!(kind, FileKind::Controller(_))) && is_obscure())
        || check.may_hide_function(name)
}

fn renders_computed_view(call: Call) -> bool {
    let is_computed = |name: &&str| call.named(name).is_some_and(|value| value.constant().is_none());
    is_one_of(call.name(), semantic::RENDERERS)
        && (call.has_hidden_arguments() || ["action", "template"].iter().any(is_computed))
}

/// Where an action of this template, or one of its filters, has the name as a local variable only.
fn kept_local(check: &Check, variable: Variable) -> Option<Place> {
    let name = variable.name;
    if let FileKind::View { action, .. } = &check.kind {
        let controller = check.controller();
        let place = local_of_action(check, &controller, action, name)?;
        return (!check.may_arrive(variable) || !check.may_leave(&controller, action, name)).then_some(place);
    }
    // A partial also gets the properties of an object, and what a data function returns.
    let is_passed =
        || anywhere(check.snapshot, name.as_str(), &[Use::Key, Use::Read], |kind| kind.controller().is_some());
    if !matches!(check.kind, FileKind::Partial { .. }) || check.may_arrive(variable) || is_passed() {
        return None;
    }
    renderers(check.snapshot, &check.source.path).into_iter().find_map(|renderer| match renderer {
        Renderer::Action { controller, function } => {
            local_of_action(check, &check.snapshot.controller(&controller), &function, name)
        }
        Renderer::Call { .. } => None,
    })
}

fn local_of_action(check: &Check, controller: &wheels::Controller, action: &str, name: Name) -> Option<Place> {
    let filters = controller.filters_for(action).map(|filter| filter.through.text.as_str());
    let mut functions = [action].into_iter().chain(filters).filter_map(|name| controller.class.function(name));
    functions.find_map(|definition| check.local_in(definition, name))
}

/// An action that sets a variable on some paths only, when its view is sure to read it.
fn in_controller(check: &Check, found: &mut Findings) {
    let mut seen = HashSet::new();
    for write in check.writes().iter().filter(|it| it.variable.scope == Scope::Variables && seen.insert(it.variable)) {
        let Some(action) = check.source.node(write.statement).and_then(Node::enclosing_function) else { continue };
        let end = Span { start: action.span().end - 1, end: action.span().end - 1 };
        let gaps = check.gaps_before_view(action.node(), write.variable.name).into_iter();
        let Some(gap) = gaps.filter_map(|gap| Gap::at(check, gap)).find(|gap| gap.leads_to(check, end)) else {
            continue;
        };
        let controller = check.controller();
        if controller.action(action.name()).is_none() || check.may_arrive(write.variable) {
            continue;
        }
        let view = check.snapshot.view(&controller.name, action.name());
        if let Some(read) =
            view.and_then(|view| check.in_file_at(&view, |view| sure_read(view, write.variable.name))?)
        {
            let name = write.span.of(check.source.text());
            let message = format!("After {}, the view reads `{name}`, which is not set.", gap.in_words());
            found.add(gap.span(), message).related(&read, "Read here");
        }
    }
}

fn sure_read(view: &semantic::Analysis, name: Name) -> Option<Place> {
    let mut reads = view.reads().iter().filter(|read| read.path.variable.name == name);
    let read =
        reads.find(|read| view.source.node(read.node).is_some_and(|it| !it.is_conditional() && !it.is_in_try()))?;
    let (variable, span) = (read.path.variable, read.path.span);
    let leaves_early = || {
        let mut earlier = view.source.nodes_of(Kind::Tag).take_while(|tag| tag.span().end <= span.start);
        earlier.any(|tag| tag.is_named("exit") || semantic::stops_request(tag))
    };
    let needs_it = variable.scope == Scope::Variables
        && !read.is_optional
        && !view.is_asked_about(variable)
        && view.definedness(variable, span.start) == Definedness::Unset;
    (needs_it && !leaves_early()).then(|| view.source.place(span))
}
