use semantic::{Clause, Mention, Summary, Target, Use};
use wheels::Model;

use crate::{prelude::*, words::count_word};

pub const RULE: Rule = Rule {
    name: "unknown-property",
    severity: Severity::Warning,
    doc: "A validation, a form field, `create` or `post.name` names a property that is no column, and that no other \
          code uses. Models may have properties of their own, so a validation or an assignment is reported only \
          when its name is near that of a column.",
    example: Example {
        within: "model",
        wrong: r#"validatesPresenceOf("titel");"#,
        right: r#"validatesPresenceOf("title");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    super::option_fields::report(check, found);
    for mention in check.certain_mentions() {
        let Target::Column { models, clause } = &mention.target else { continue };
        if !is_loose(*clause) || mention.property(check.snapshot).is_some() {
            continue;
        }
        let (name, model) = (mention.name.as_str(), check.snapshot.model(&models[0]));
        // A model without a table saves nothing, and takes any property.
        let has_known_columns = |model: &Model| model.table.is_some() && model.lists_all_properties();
        if !models.iter().all(|name| has_known_columns(&check.snapshot.model(name))) || is_declared(&model, name) {
            continue;
        }
        if may_be_from_plugin(check, &model, name) {
            continue;
        }
        let columns = || model.properties.iter().map(|property| property.name.as_str());
        let slip = one_slip_from(name, columns());
        let is_unique = mention.argument.as_ref().is_some_and(|(call, _)| call.is_named("validatesUniquenessOf"));
        let is_reported = match clause {
            _ if is_unique => true,
            Clause::Form => !is_meant(check, &model, mention, *clause),
            Clause::Validation => nearest(name, columns()).is_some() && !is_meant(check, &model, mention, *clause),
            Clause::Member | Clause::Assigned if is_plain_use(check, &model, mention) => {
                !is_meant(check, &model, mention, *clause)
            }
            _ => slip.is_some() && !is_meant(check, &model, mention, *clause),
        };
        if is_reported {
            let effect = match clause {
                Clause::Form | Clause::Assigned => ", so this value is not saved",
                _ => "",
            };
            found
                .add(mention.span, format!("`{}` has no property `{name}`{effect}.", model.name))
                .suggest(name, slip.or(nearest(name, columns())))
                .offer(Intent::column(&model.name, name, "string").filter(|_| model.path.is_some()));
        }
    }
    super::misspelt_property::report(check, found, is_loose);
    super::misspelt_member::report(check, found);
}

/// Whether the name may also be a property that is no column.
fn is_loose(clause: Clause) -> bool {
    matches!(clause, Clause::Validation | Clause::Form | Clause::Assigned | Clause::Member | Clause::Loose)
}

/// A read or an argument of `create`, where nothing suggests properties with computed names.
fn is_plain_use(check: &Check, model: &Model, mention: &Mention) -> bool {
    let computes = |node: Node| {
        (node.is_identifier("this") && !node.parent().is_some_and(|it| matches!(it.kind(), Kind::Member | Kind::Call)))
            || is_one_of(node.name(), &["afterFind", "afterInitialization", "onMissingMethod"])
    };
    let mut sources = model.class.lineage.iter().filter_map(|path| check.snapshot.source(path));
    let is_optional = |outer: Node| outer.is_named("?:") || outer.is_named("isNull") || outer.kind() == Kind::Try;
    check.kind != FileKind::Test
        && mention.node.role() != Role::Target
        && !mention.node.ancestors().any(is_optional)
        && !mention.node.text().contains("?.")
        && !is_one_of(&mention.name, &["recordCount", "length", "allowExplicitTimestamps"])
        && !sources.any(|source| source.root().descendants().any(computes))
}

/// A plugin sets properties on the models whose `config()` calls it, often by names that it is given.
fn may_be_from_plugin(check: &Check, model: &Model, name: &str) -> bool {
    let mixins = check.snapshot.mixins();
    model
        .validations
        .iter()
        .any(|validation| validation.property.is(name) && validation.property.place.path.starts_with("plugins/"))
        || mixins.for_target("model").any(|function| count_word(function.function().text(), name) > 0)
}

fn is_declared(model: &Model, name: &str) -> bool {
    let lower = name.to_lowercase();
    let is_known = |name| model.property(name).is_some() || model.validations.iter().any(|it| it.property.is(name));
    !project::is_identifier(name)
        || lower.strip_suffix("confirmation").is_some_and(is_known)
        || model.association(name).is_some()
        || model.class.function(name).is_some()
        || model.virtual_properties.iter().any(|property| property.is(name))
}

/// Whether other code has a use for the name.
fn is_meant(check: &Check, model: &Model, mention: &Mention, clause: Clause) -> bool {
    let name = mention.name.as_str();
    let in_model =
        |ways: &[Use]| model.class.lineage.iter().any(|path| Summary::of(check.snapshot, path).has(name, ways));
    let is_logic =
        |kind: &FileKind| !matches!(kind, FileKind::Migration | FileKind::Test) && kind.scopes() != check.kind.scopes();
    let in_app = |ways: &[Use]| semantic::anywhere(check.snapshot, name, ways, |kind| *kind != FileKind::Migration);
    match clause {
        Clause::Form => {
            let is_code = |kind: &FileKind| is_logic(kind) || matches!(kind, FileKind::Controller(_));
            in_model(&[Use::Quoted])
                || semantic::anywhere(check.snapshot, name, &[Use::Assigned, Use::Read, Use::Key], is_code)
        }
        Clause::Validation | Clause::Loose => {
            in_app(&[Use::Assigned, Use::Read, Use::Key])
                || semantic::anywhere(check.snapshot, name, &[Use::Quoted], is_logic)
        }
        Clause::Assigned => in_model(&[Use::Quoted]) || in_app(&[Use::Read, Use::Assigned]),
        _ if mention.node.role() == Role::Target => in_model(&[Use::Quoted]) || in_app(&[Use::Read]),
        _ => in_app(&[Use::Assigned, Use::Key, Use::Quoted]),
    }
}
