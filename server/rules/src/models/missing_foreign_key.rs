use wheels::{Association, AssociationKind};

use super::file::own;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "missing-foreign-key",
    doc: "The key column of an association does not exist. Up to Wheels 4.0.5 the default key has no underscore, so \
          `user_id` needs `foreignKey`. From 4.1 it does not, and for a release in between or unknown it is a warning.",
    example: Example {
        within: "model",
        wrong: r#"belongsTo("user");"#,
        right: r#"belongsTo(name="user", foreignKey="user_id");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let Some(model) = own(check) else { return };
    // Whatever the key of a model without a table is called, the default column starts with that model's name.
    let lacks_any_key = |it: &Association| {
        let is_its = |name: &str| name.replace('_', "").to_lowercase().starts_with(&it.model.to_lowercase());
        it.kind == AssociationKind::BelongsTo
            && it.foreign_key_place.is_none()
            && check.snapshot.model(&it.model).path.is_none()
            && !model.properties.iter().any(|property| is_its(&property.name))
    };
    let is_judged = |it: &&Association| check.owns(&it.name.place) && (it.keys_known || lacks_any_key(it));
    for association in model.associations.iter().filter(is_judged) {
        let is_own = association.kind == AssociationKind::BelongsTo;
        let holder = if is_own { model.clone() } else { check.snapshot.model(&association.model) };
        let missing = association.foreign_key.iter().find(|key| holder.property(key).is_none());
        let Some(key) = missing.filter(|_| holder.complete && holder.table.is_some()) else { continue };
        let written = association.foreign_key_place.as_ref().filter(|place| check.owns(place));
        let span = written.unwrap_or(&association.name.place).span;
        let message = format!("This association joins on `{key}`, which `{}` does not have.", holder.name);
        let columns = || holder.properties.iter().map(|property| property.name.as_str());
        let underscored = columns().find(|name| name.replace('_', "").eq_ignore_ascii_case(key));
        let by_own_name = || {
            columns().find(|name| name.replace('_', "").eq_ignore_ascii_case(&format!("{}id", association.name.text)))
        };
        match underscored.or_else(by_own_name).filter(|_| written.is_none()) {
            Some(column) => {
                let is_sure = underscored.is_none()
                    || check.major < 4
                    || (check.knows_release() && !check.config.at_least(4, 0, 6));
                let versions = if is_sure { "" } else { " Wheels needs that up to 4.0.5, and no longer from 4.1." };
                let finding = found.add(span, format!("{message} Pass `foreignKey=\"{column}\"`.{versions}"));
                finding.lower_unless(is_sure, Severity::Warning).fix(name_the_key(check, association, column));
                holder.property(column).map(|property| finding.related(&property.place, "The column"));
            }
            None => {
                let meant = nearest(key, columns()).filter(|_| written.is_some());
                found.add(span, message).suggest(key, meant).offer(Intent::column(&holder.name, key, "integer"));
            }
        }
    }
}

fn name_the_key(check: &Check, association: &Association, column: &str) -> Option<Fix> {
    let (call, ..) = check.source.node_at(association.name.place.span.start as usize).argument_of()?;
    let last = call.arguments().last().filter(|_| association.foreign_key.len() == 1 && !association.polymorphic)?;
    let fix = Fix::likely(format!("Pass `foreignKey=\"{column}\"`"))
        .insert(last.span().end, format!(", foreignKey=\"{column}\""));
    match call.arguments().filter(|argument| argument.is_positional()).count() {
        0 => Some(fix),
        1 if last.is_positional() => Some(fix.insert(last.span().start, "name=")),
        _ => None,
    }
}
