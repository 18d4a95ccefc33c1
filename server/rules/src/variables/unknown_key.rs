use std::collections::HashSet;

use semantic::{Definedness, Read, Scope, Summary, Type, Use, anywhere, names_used};
use syntax::Name;

use super::reads::{name_of, node_of};
use crate::{prelude::*, words::is_written_once};

pub const RULE: Rule = Rule {
    name: "unknown-key",
    severity: Severity::Warning,
    doc: "Code reads a key that nothing sets: of `session`, of a struct that the app makes, or of `params`. A request \
          can carry any parameter, so a key of `params` is reported only when it is written nowhere else and misses \
          a known one by a slip, or when the test before it asks for another key.",
    example: Example {
        within: "action",
        wrong: "if (StructKeyExists(params, \"tags\")) {\n\ttags = ListToArray(params.tag);\n}",
        right: "if (StructKeyExists(params, \"tags\")) {\n\ttags = ListToArray(params.tags);\n}",
    },
    check,
    ..Rule::DEFAULT
};

/// What the engine or Wheels puts into the scopes.
#[rustfmt::skip]
const GIVEN: &[(Scope, &[&str])] = &[
    (Scope::Params, &["controller", "action", "route", "format", "key", "authenticityToken", "_method"]),
    (Scope::Session, &["sessionId", "cfid", "cftoken", "urlToken", "timeCreated", "lastVisit", "flash", "wheels"]),
    (Scope::Application, &["wheels", "$wheels", "wo", "wirebox", "wheelsdi", "applicationName", "env"]),
    (Scope::Request, &["wheels", "cgi"]),
];

fn check(check: &Check, found: &mut Findings) {
    // A spec makes up its own requests and sessions.
    if check.kind == FileKind::Test {
        return;
    }
    let mut seen = HashSet::new();
    for read in check.reads() {
        let (variable, name) = (read.path.variable, name_of(check, read));
        let given = GIVEN.iter().find(|(scope, _)| *scope == variable.scope).map(|(_, names)| *names);
        let is_new = seen.insert((variable, read.path.keys));
        if is_new && given.is_some_and(|given| !is_one_of(name, given)) && is_unset(check, read) {
            in_scope(check, read, found);
        }
        if matches!(variable.scope, Scope::Local | Scope::Variables | Scope::Session) && !read.is_optional {
            in_struct(check, read, &mut seen, found);
        }
    }
}

fn is_unset(check: &Check, read: &Read) -> bool {
    let variable = read.path.variable;
    !check.is_written(variable) && (variable.scope == Scope::Session || !check.is_asked_about(variable))
}

fn in_scope(check: &Check, read: &Read, found: &mut Findings) {
    let (scope, name, span) = (read.path.variable.scope, name_of(check, read), read.path.span);
    let written = format!("{}.{name}", scope.name());
    if let Some(asked) = other_key_asked_for(check, read) {
        let message = format!("The test asks for `{}.{asked}`, but the code reads `{written}`.", scope.name());
        found.add(span, message).fix(Fix::likely(format!("Change to `{asked}`")).replace(span, asked));
    } else if scope == Scope::Params {
        if let Some(meant) = meant_parameter(check, name) {
            found.add(span, format!("No route, form or link of the app sends `{written}`.")).suggest(name, Some(meant));
        }
    } else if !anywhere(check.snapshot, name, &[Use::Sets(scope)], |kind| *kind != FileKind::Test) {
        let known = names_used(check.snapshot, Use::Sets(scope));
        let meant = near_miss(name, known.iter().copied());
        // Code outside the app, and Wheels itself, fill `application` and `request`.
        let is_sure = scope == Scope::Session && !may_be_set_unseen(check, name);
        if is_sure || (meant.is_some() && is_written_once(check, name)) {
            found.add(span, format!("Nothing in the app sets `{written}`.")).suggest(name, meant);
        }
    }
}

fn may_be_set_unseen(check: &Check, name: &str) -> bool {
    let mixins = check.snapshot.mixins();
    let in_plugin = |mixin: &wheels::Mixin| {
        let summary = Summary::of(check.snapshot, &mixin.definition.source.path);
        summary.has(name, &[Use::Sets(Scope::Session)]) || summary.has("", &[Use::Opens(Scope::Session)])
    };
    !mixins.complete
        || anywhere(check.snapshot, "", &[Use::Opens(Scope::Session)], |kind| *kind != FileKind::Test)
        || mixins.all.iter().any(in_plugin)
}

/// The key that the nearest condition asks for and that the file never reads, where this one was not asked for.
fn other_key_asked_for<'a>(check: &Check<'a>, read: &Read) -> Option<&'a str> {
    let (variable, name) = (read.path.variable, name_of(check, read));
    let is_guarded = |node: &Node| matches!(node.role(), Role::Then | Role::Right);
    let guards = node_of(check, read).self_and_ancestors().filter(is_guarded).filter_map(Node::parent).take(2);
    let tests =
        guards.filter_map(|guard| guard.child(Role::Condition).or(guard.child(Role::Left))).flat_map(Node::calls);
    let mut keys = tests.filter_map(|call| check.key_asked_by(call)).filter(|key| key.variable.scope == variable.scope);
    let is_read = |name: Name| check.reads().iter().any(|other| other.path.variable.name == name);
    let asked = keys.find(|key| {
        let text = key.span.of(check.source.text());
        let is_alike = || near_miss(name, [text]).is_some() || is_written_once(check, name);
        check.definedness(key.variable, read.path.span.start) == Definedness::Set
            && !is_read(key.variable.name)
            && is_alike()
    });
    Some(asked.filter(|_| !read.is_optional && !check.is_asked_about(variable))?.span.of(check.source.text()))
}

fn meant_parameter(check: &Check, name: &str) -> Option<String> {
    if anywhere(check.snapshot, name, &[Use::Key, Use::Quoted, Use::Assigned], |_| true) {
        return None;
    }
    let routes = check.snapshot.routes();
    let in_routes = routes.to_controller(check.kind.controller().unwrap_or_default()).flat_map(|it| it.variables());
    let in_file =
        check.reads().iter().filter(|it| it.path.variable.scope == Scope::Params).map(|it| name_of(check, it));
    let [requested, quoted] = [Use::Requested, Use::Quoted].map(|way| names_used(check.snapshot, way));
    // `tag` and `tags` are often both parameters.
    let is_plural =
        |one: &str, other: &str| one.strip_suffix(['s', 'S']).is_some_and(|it| it.eq_ignore_ascii_case(other));
    let elsewhere = in_file.chain(requested.iter().copied()).chain(quoted.iter().copied().filter(|it| it.len() > 4));
    let elsewhere = elsewhere.filter(|other| !is_plural(name, other) && !is_plural(other, name));
    let mut own = in_routes.chain(GIVEN[0].1.iter().copied());
    let meant = own.find(|other| crate::spelling::is_one_slip(name, other)).or_else(|| near_miss(name, elsewhere));
    meant.filter(|_| is_written_once(check, name)).map(String::from)
}

type Seen = HashSet<(semantic::Variable, semantic::Keys)>;

fn in_struct(check: &Check, read: &Read, seen: &mut Seen, found: &mut Findings) {
    let holder = node_of(check, read);
    let Some(member) = holder.parent().filter(|it| it.kind() == Kind::Member && it.role() != Role::Target) else {
        return;
    };
    let is_new = seen.insert((read.path.variable, semantic::Keys::one(semantic::Key::Named(member.key()))));
    if !is_new || check.type_of(holder) != Some(Type::Struct) {
        return;
    }
    let (name, keys) = (member.name(), check.keys_of(holder));
    if keys.iter().any(|key| key.name.eq_ignore_ascii_case(name)) {
        return;
    }
    // Whoever is handed a struct can add to it.
    let meant = near_miss(name, keys.iter().map(|key| key.name.as_str()));
    let is_suspect = (meant.is_some() || read.path.variable.scope == Scope::Session)
        && !anywhere(check.snapshot, name, &[Use::Assigned], |_| true);
    if let Some(literal) = is_suspect.then(|| check.struct_without(member)).flatten() {
        let message = format!("Nothing gives `{}` the key `{name}`.", holder.text());
        found.add(member.name_span(), message).related(&literal, "The struct is made here").suggest(name, meant);
    }
}
