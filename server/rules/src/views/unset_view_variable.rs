use std::{cell::LazyCell, collections::HashSet};

use semantic::{Binding, Mention, Renderer, Target, renderers};
use wheels::Place;

use crate::{
    controllers::responses,
    prelude::*,
    usage::{self, Usage, Use},
};

pub const RULE: Rule = Rule {
    name: "unset-view-variable",
    severity: Severity::Warning,
    doc: "A view reads a variable that its action does not pass on. The action keeps it to itself with `var` or \
          `local.`, or neither it nor its filters set it. A variable with a default, or one that the view asks \
          about, is left alone.",
    example: Example {
        within: "view",
        wrong: "<cfoutput>#potss.recordCount#</cfoutput>",
        right: "<cfoutput>#posts.recordCount#</cfoutput>",
    },
    check,
    ..Rule::DEFAULT
};

const MOST_SUGGESTIONS: usize = 20;

fn check(check: &Check, found: &mut Findings) {
    if !matches!(check.kind, FileKind::View { .. } | FileKind::Partial { .. }) {
        return;
    }
    let optional = LazyCell::new(|| optional_names(check));
    let is_opaque = LazyCell::new(|| sets_unknown_names(check));
    let has_includes = LazyCell::new(|| check.source.includes().next().is_some());
    let mut seen = HashSet::new();
    for mention in check.certain_mentions().filter(|mention| mention.target == Target::Variable) {
        let name = mention.name.as_str();
        // A `cfparam` throws first, and the first read shows what the value was needed for.
        if !is_unset(check, mention)
            || !seen.insert((name.to_lowercase(), is_param(mention.node)))
            || optional.contains(&name.to_lowercase())
            || Usage::of(check.snapshot, &check.source.path).has(name, &[Use::Assigned])
        {
            continue;
        }
        if let Some(place) = kept_local(check, name) {
            let message = format!(
                "`{name}` is local to its function, so the view cannot see it. Set it without `var` or `local.`."
            );
            found.add(mention.span, message).related(&place, "Set here");
            continue;
        }
        let is_a_page =
            matches!(&check.kind, FileKind::View { action, .. } if check.controller().action(action).is_some());
        if is_a_page && !may_be_set(check, name, *has_includes) && !*is_opaque {
            // Each suggestion reads every variable of the view.
            let visible =
                if found.all.len() < MOST_SUGGESTIONS { check.variables_at(mention.node) } else { Vec::new() };
            let meant = one_slip_from(name, visible.iter().filter(|it| !it.is_default).map(|it| it.name.as_str()));
            found
                .add(mention.span, format!("Neither this view's action nor its filters set `{name}`."))
                .suggest(name, meant);
        }
    }
}

fn is_param(name: Node) -> bool {
    name.ancestors().nth(1).is_some_and(|tag| tag.is_named("param") && tag.kind() == Kind::Tag)
}

fn is_unset(check: &Check, mention: &Mention) -> bool {
    let (name, node) = (&mention.name, mention.node);
    let is_in_unknown_rows = || {
        let loops =
            node.ancestors().filter(|outer| outer.kind() != Kind::Pair && outer.attribute("query").is_some()).count();
        let rows = check.rows_at(node);
        let is_known = |rows: &semantic::ModelType| rows.columns_known && check.snapshot.model(&rows.name).complete;
        node.kind() == Kind::Identifier && (rows.len() < loops || !rows.iter().all(is_known))
    };
    node.enclosing_function().is_none()
        && !is_one_of(name, &["yes", "no", "currentRow", "recordCount", "columnList"])
        && !name.to_lowercase().starts_with("cf")
        && !node.path().is_some_and(|path| is_one_of(path[0], &["arguments", "local"]))
        && check.bindings(node).iter().all(|binding| binding.is_default || is_for_other_request(check, binding))
        && check.api.named(name).is_empty()
        && check.controller().complete
        && !is_in_unknown_rows()
}

/// The names, in lower case, that the view gives a default or asks about.
fn optional_names(check: &Check) -> HashSet<String> {
    let mut names = HashSet::new();
    for node in check.source.root().descendants() {
        let is_tested = node
            .argument_of()
            .is_some_and(|(call, ..)| is_one_of(call.name(), &["isDefined", "structKeyExists", "keyExists", "isNull"]));
        let has_default =
            node.ancestors().nth(1).is_some_and(|tag| tag.is_named("param") && tag.attribute("default").is_some());
        let has_fallback = node.role() == Role::Left && node.parent().is_some_and(|it| it.is_named("?:"));
        if let Some(path) = (is_tested || has_default).then(|| node.constant()).flatten() {
            names.extend(path.split('.').map(str::to_lowercase));
        }
        names.extend((is_tested || has_fallback).then(|| node.name().to_lowercase()));
    }
    names
}

/// Whether another action sets it before rendering this view, while the view's own action keeps it to itself.
fn is_for_other_request(check: &Check, binding: &Binding) -> bool {
    let FileKind::View { action, .. } = &check.kind else { return false };
    let controller = check.controller();
    let Some(own) = controller.action(action).filter(|own| own.source.path == binding.place.path) else { return false };
    let setter = own.source.node_at(binding.place.span.start as usize).enclosing_function();
    let is_apart = |setter: syntax::Function| {
        controller.action(setter.name()).is_some()
            && !setter.is_named(action)
            && !controller.filters.iter().any(|filter| filter.through.is(setter.name()))
            && !own.source.calls().any(|call| call.is_on_self() && call.is_named(setter.name()))
    };
    setter.is_some_and(is_apart)
        && own.function().own_descendants().any(|node| is_local(node, &binding.name))
        && !responses::may_respond(check, &controller, own.function())
}

fn is_local(node: Node, name: &str) -> bool {
    let is_scoped = node.child(Role::Receiver).is_some_and(|scope| scope.is_identifier("local"));
    node.role() == Role::Target
        && node.is_named(name)
        && (is_scoped || node.parent().is_some_and(|it| it.kind() == Kind::Assign && it.has_var()))
}

/// Whether code that is not followed to this view could set the name.
fn may_be_set(check: &Check, name: &str, has_includes: bool) -> bool {
    let controller = check.controller();
    let is_logic = |kind: &FileKind| !matches!(kind, FileKind::Test | FileKind::Migration | FileKind::Model(_));
    let is_shared =
        |kind: &FileKind| is_logic(kind) && !matches!(kind, FileKind::Controller(_) | FileKind::View { .. });
    let in_parent = |path: &std::sync::Arc<str>| Usage::of(check.snapshot, path).has(name, &[Use::Assigned]);
    let is_passed =
        || usage::anywhere(check.snapshot, name, &[Use::Defined], is_logic) || is_argument_of_render(check, name);
    if usage::anywhere(check.snapshot, name, &[Use::Assigned], is_shared)
        || controller.class.lineage.iter().skip(1).any(in_parent)
        || controller.services.iter().any(|service| service.is(name))
        || is_passed()
        || is_made_in_passing(check, name)
    {
        return true;
    }
    // Another action sets it. That counts unless it is plain which code runs before this view.
    let is_listed_well = |filter: &wheels::Filter| {
        controller.class.function(&filter.through.text).is_some()
            && filter.actions.only.iter().all(|action| check.may_have_action(&controller, &action.text))
    };
    let obscures = |node: Node| match node.as_call() {
        Some(call) if call.name().to_lowercase().starts_with("render") => {
            ["action", "template"].iter().any(|name| call.named(name).is_some_and(|it| it.constant().is_none()))
                || call.has_hidden_arguments()
        }
        Some(call) => call.name().is_empty() || is_one_of(call.name(), &["invoke", "evaluate", "onMissingMethod"]),
        None => {
            let is_set_up = || node.enclosing_function().is_none_or(|it| is_one_of(it.name(), &["config", "init"]));
            node.role() == Role::Target && node.is_named(name) && is_set_up()
        }
    };
    let sources = controller.class.lineage.iter().filter_map(|path| check.snapshot.source(path));
    let is_plain = controller.filters.iter().all(is_listed_well)
        && !has_includes
        && !sources.into_iter().any(|source| source.root().descendants().any(obscures));
    !is_plain && usage::anywhere(check.snapshot, name, &[Use::Assigned], is_logic)
}

/// `a.b = 1` makes the struct `a`, and many tags make a variable that one of their attributes names.
fn is_made_in_passing(check: &Check, name: &str) -> bool {
    let makes = |node: Node| {
        let is_root =
            || node.ancestors().take_while(|it| it.child(Role::Receiver).is_some()).any(|it| it.role() == Role::Target);
        let is_of_tag = || {
            let owner = node.ancestors().nth(1);
            owner.is_some_and(|it| {
                matches!(it.kind(), Kind::Tag | Kind::Loop) || it.name().to_lowercase().starts_with("cf")
            })
        };
        match node.constant() {
            Some(text) => text.split('.').any(|part| part.eq_ignore_ascii_case(name)) && is_of_tag(),
            None => node.is_named(name) && node.role() == Role::Receiver && is_root(),
        }
    };
    let source = check.controller().path.as_ref().and_then(|path| check.snapshot.source(path));
    let is_declared_local = |source: &wheels::Source| source.root().descendants().any(|node| is_local(node, name));
    source.is_some_and(|source| source.root().descendants().any(makes) && !is_declared_local(&source))
}

/// The arguments of `renderView` and `sendEmail` reach the template.
fn is_argument_of_render(check: &Check, name: &str) -> bool {
    let passes = |call: Call| {
        (call.name().to_lowercase().starts_with("render") || call.is_named("sendEmail"))
            && (call.named(name).is_some() || call.has_hidden_arguments())
    };
    let lineage = &check.controller().class.lineage;
    lineage.iter().filter_map(|path| check.snapshot.source(path)).any(|source| source.calls().any(passes))
}

/// Where an action of this view, or one of its filters, declares the name as local.
fn kept_local(check: &Check, name: &str) -> Option<Place> {
    let is_local = |node: &Node| is_local(*node, name);
    let is_given_rows = matches!(check.kind, FileKind::Partial { .. })
        && !Usage::of(check.snapshot, &check.source.path).has(name, &[Use::Quoted]);
    renderers(check.snapshot, &check.source.path).into_iter().find_map(|renderer| {
        let Renderer::Action { controller, function } = renderer else { return None };
        let controller = check.snapshot.controller(&controller);
        // A partial also gets the properties of an object, and what a data function returns.
        let may_be_passed = is_given_rows
            && usage::anywhere(check.snapshot, name, &[Use::Key, Use::Read], |kind| kind.controller().is_some());
        let filters = controller.filters_for(&function).map(|filter| filter.through.text.as_str());
        let mut functions =
            [function.as_str()].into_iter().chain(filters).filter_map(|name| controller.class.function(name));
        let place =
            functions.find_map(|it| Some(it.source.place(it.function().own_descendants().find(is_local)?.name_span())));
        place.filter(|_| !may_be_passed && !sets_unknown_names(check))
    })
}

/// Whether the controller writes to `variables` as a whole, or has code that is not read with it.
fn sets_unknown_names(check: &Check) -> bool {
    let is_opaque = |node: Node| {
        let is_whole = node.is_identifier("variables") && !node.parent().is_some_and(|it| it.kind() == Kind::Member);
        let is_test = node.argument_of().is_some_and(|(call, ..)| call.is_named("structKeyExists"));
        (is_whole && !is_test)
            || node.is_named("setVariable")
            || (node.included_template().is_some() && node.enclosing_function().is_some())
    };
    let lineage = &check.controller().class.lineage;
    let sources = lineage.iter().chain([&check.source.path]).filter_map(|path| check.snapshot.source(path));
    !check.snapshot.mixins().complete || sources.into_iter().any(|source| source.root().descendants().any(is_opaque))
}
