//! What a model's controller and variables are called.

use project::{index::ApiScope, inflect::uncapitalize};

use crate::{
    Result,
    generate::parts::{
        conventions::Conventions,
        names::{self, ComponentName},
    },
};

/// What Wheels itself puts into `params`, where a form's struct would clash with it.
const PARAMS: &[&str] = &["action", "controller", "format", "key", "route"];

/// Fine for a model, but CFML or the generated controller already has a use for them.
const NOT_VARIABLES: &str = "arguments client cluster config create delete edit index local page paging params sent \
    show submitted super this update values variables";

/// The controller for `model`, in `folders`. A name that Wheels would mistake for its own is refused.
pub fn controller_for(model: &str, folders: &[String], conventions: &Conventions) -> Result<ComponentName> {
    let plural = conventions.config.inflector.pluralize(model);
    names::not_among("a resource", model, PARAMS, "a key that Wheels itself puts into params")?;
    let controller = ComponentName::controller(&plural)?;
    Ok(ComponentName { folders: folders.to_vec(), ..controller })
}

/// The variable that views know a record, or the query of them, by.
pub fn variable(name: &str, suffix: &str, conventions: &Conventions) -> String {
    let is_taken = NOT_VARIABLES.split(' ').any(|word| word.eq_ignore_ascii_case(name))
        || names::is_keyword(name)
        || [ApiScope::Controller, ApiScope::View].into_iter().any(|scope| conventions.is_wheels_function(name, scope));
    uncapitalize(name) + if is_taken { suffix } else { "" }
}
