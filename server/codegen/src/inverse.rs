//! The `hasMany` or `hasOne` that answers a new `belongsTo`.

use project::{
    inflect::{capitalize, uncapitalize},
    plan::Plan,
};
use registry::Result;

use crate::{attribute::Attribute, conventions::Conventions, model_config};

/// Adds the inverse to the parent of each of `keys` (association and attribute), or says how to.
pub fn plan<'a>(
    plan: &mut Plan,
    child: &str,
    keys: impl IntoIterator<Item = (&'a str, &'a Attribute)>,
    is_wanted: bool,
    conventions: &Conventions,
) -> Result<()> {
    for (association, key) in keys {
        let parent = conventions.snapshot.model(&capitalize(association));
        if parent.path.is_none() && parent.properties.is_empty() && !parent.name.eq_ignore_ascii_case(child) {
            plan.note(format!(
                "There is no model {} yet. Generate it, or give belongsTo the modelName of another.",
                parent.name
            ));
        }
        let has_inverse = parent.associations.iter().any(|existing| existing.model.eq_ignore_ascii_case(child));
        if has_inverse || (parent.path.is_none() && !is_wanted) {
            continue;
        }
        let call = call(child, &parent.name, &conventions.column_name(key), key.unique, conventions);
        match &parent.path {
            Some(path) if !is_wanted => {
                plan.note(format!("{path} could have the opposite association, which --inverse adds: {call};"))
            }
            _ => model_config::add_calls(plan, &parent, &[call], conventions)?,
        }
    }
    Ok(())
}

pub fn call(child: &str, parent: &str, column: &str, is_unique: bool, conventions: &Conventions) -> String {
    let inflector = &conventions.config.inflector;
    let (function, name) = if is_unique { ("hasOne", child.into()) } else { ("hasMany", inflector.pluralize(child)) };
    // Wheels finds the model from the singular, which for some plurals is not the word that they came from.
    let is_found = is_unique || inflector.singularize(&name).eq_ignore_ascii_case(child);
    let model = if is_found { String::new() } else { format!(", modelName=\"{child}\"") };
    let key = model_config::foreign_key(column, &format!("{parent}id"));
    format!("{function}(name=\"{}\"{model}{key})", uncapitalize(&name))
}

/// The `hasMany` by which `parent` reaches the association `other` of a join model.
pub fn through(join: &str, parent: &str, column: &str, other: &str, conventions: &Conventions) -> String {
    let (call, inflector) = (call(join, parent, column, false, conventions), &conventions.config.inflector);
    let call = call.trim_end_matches(')');
    // In these versions, a shortcut breaks the association that it is on.
    if conventions.config.at_least(3, 0, 0) && !conventions.config.at_least(4, 0, 4) {
        return format!("{call}, dependent=\"deleteAll\")");
    }
    let (shortcut, own) = (inflector.pluralize(other), uncapitalize(&inflector.pluralize(join)));
    // Wheels' default for `through` rests on the singular of the shortcut.
    let is_found = inflector.singularize(&shortcut).eq_ignore_ascii_case(other);
    let through = if is_found { String::new() } else { format!(", through=\"{other},{own}\"") };
    format!("{call}, shortcut=\"{shortcut}\"{through}, dependent=\"deleteAll\")")
}
