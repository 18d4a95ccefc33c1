use std::sync::Arc;

use semantic::{ModelType, Shape};
use wheels::{AssociationKind, Model, Source};

use super::sql::Sql;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unloaded-value",
    severity: Severity::Warning,
    doc: "Code reads something that its finder did not load: an association that is not in `include`, a column that \
          is not in `select`, or an association of a query, whose included columns stand beside its own.",
    example: Example {
        within: "action",
        wrong: "post = model(\"Post\").findByKey(1);\nwriter = post.user.name;",
        right: "post = model(\"Post\").findByKey(key=1, include=\"user\");\nwriter = post.user.name;",
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let reads = check.source.root().descendants().filter(|it| it.kind() == Kind::Member && it.role() != Role::Target);
    for member in reads {
        let Some(holder) = member.child(Role::Receiver).filter(|it| !it.is_identifier("this")) else { continue };
        let Some(on) = check.model_of(holder).filter(|on| on.certain) else { continue };
        if matches!(on.shape, Shape::Class | Shape::Builder | Shape::Array) {
            continue;
        }
        let model = check.snapshot.model(&on.name);
        let message = not_included(check, &on, &model, member)
            .or_else(|| needless_prefix(check, &on, member.name()))
            .or_else(|| not_selected(check, &on, holder, member.name()));
        if let Some(message) = message.filter(|_| !member.is_in_try() && !check.is_expected_to_fail(member))
            && !may_be_added(check, &model, holder, member.name())
        {
            let finding = found.add(member.name_span(), message);
            check.bindings(holder).iter().find(|it| !it.is_default).map(|it| finding.related(&it.place, "Loaded here"));
        }
    }
}

fn not_included(check: &Check, on: &ModelType, model: &Model, member: Node) -> Option<String> {
    let name = member.name();
    let association = model.association(name).filter(|_| on.columns_known && model.complete)?;
    if on.models().iter().any(|model| check.snapshot.model(model).property(name).is_some()) {
        return None;
    }
    if !on.is_object() {
        return Some(format!("A query has no `{name}`: the columns of an included model stand beside its own."));
    }
    let is_joined = check.other_end(&on.name, name).is_none_or(|other| on.joined.contains(&other) || other == on.name);
    let is_optional = check.source.text()[..member.name_span().start as usize].ends_with("?.")
        || member.ancestors().any(|outer| outer.is_named("?:") || outer.is_named("isNull"));
    let gives = if association.kind == AssociationKind::HasMany { "a query" } else { "the object" };
    (!is_joined && !is_optional && !check.changes_default("findByKey", "include"))
        .then(|| format!("`{name}` is there only with `include=\"{name}\"`. Without it, `{name}()` gives {gives}."))
}

/// An included column gets its model's name in front only when an earlier model has a column of that name.
fn needless_prefix(check: &Check, on: &ModelType, name: &str) -> Option<String> {
    if on.is_object() || !on.columns_known {
        return None;
    }
    let models: Vec<_> = on.models().iter().map(|name| check.snapshot.model(name)).collect();
    let count = |name: &str| models.iter().filter(|model| model.property(name).is_some()).count();
    if !models.iter().all(|model| model.complete) || count(name) > 0 {
        return None;
    }
    let unprefixed = |model: &Arc<Model>| {
        let (prefix, rest) = name.split_at_checked(model.name.len())?;
        Some(model.property(rest).filter(|_| prefix.eq_ignore_ascii_case(&model.name))?.name.clone())
    };
    let plain = models[1..].iter().find_map(unprefixed).filter(|plain| count(plain) == 1)?;
    Some(format!("This column is called `{plain}`. It gets a prefix only when two models share the name."))
}

fn not_selected(check: &Check, on: &ModelType, holder: Node, name: &str) -> Option<String> {
    check.snapshot.model(&on.name).property(name).filter(|_| !on.columns_known && on.shape != Shape::Row)?;
    let bindings: Vec<_> = check.bindings(holder).into_iter().filter(|binding| !binding.is_default).collect();
    let [only] = &bindings[..] else { return None };
    let source = check.snapshot.source(&only.place.path)?;
    let assignment = source.node_at(only.place.span.start as usize).ancestors().find(|it| it.kind() == Kind::Assign)?;
    let finder =
        assignment.child(Role::Value)?.as_call().filter(|call| call.name().to_lowercase().starts_with("find"))?;
    let select =
        finder.named("select").filter(|it| it.constant().is_some_and(|it| !it.is_empty() && !it.contains('*')))?;
    let is_listed = Sql::of(select).words().any(|(_, word)| word.to_lowercase().ends_with(&name.to_lowercase()));
    // Objects take the defaults of their properties.
    let has_default = on.is_object() && check.snapshot.model(&on.name).property(name)?.declared.is_some();
    (!is_listed && !has_default).then(|| format!("`{name}` is not in the finder's `select`."))
}

/// Whether code on the value's way puts the name there, or asks if it is there.
fn may_be_added(check: &Check, model: &Model, holder: Node, name: &str) -> bool {
    let adds = |node: Node| match node.kind() {
        Kind::Member => node.role() == Role::Target && node.is_named(name),
        Kind::Index => {
            node.role() == Role::Target && !node.child(Role::Receiver).is_some_and(|it| it.is_named("params"))
        }
        Kind::Pair => node.is_named(name),
        Kind::Call
            if is_one_of(
                node.name(),
                &["structKeyExists", "keyExists", "isDefined", "hasProperty", "propertyIsPresent"],
            ) =>
        {
            node.text().to_lowercase().contains(&name.to_lowercase())
        }
        Kind::Call => is_one_of(
            node.name(),
            &[
                "queryAddColumn",
                "addColumn",
                "afterFind",
                "afterNew",
                "afterInitialization",
                "nestedProperties",
                "reload",
            ],
        ),
        _ => false,
    };
    let mut paths = model.class.lineage.clone();
    paths.extend(check.bindings(holder).into_iter().map(|binding| binding.place.path));
    let others: Vec<_> = paths.iter().filter_map(|path| check.snapshot.source(path)).collect();
    let mut sources = others.iter().map(|source| &**source).chain([check.source]);
    !model.declarations_complete || sources.any(|source: &Source| source.root().descendants().any(adds))
}
