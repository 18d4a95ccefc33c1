//! What a model's controller and variables are called.

use codegen::{
    conventions::Conventions,
    names::{self, ComponentName},
};
use wheels::ApiScope;

use crate::Result;

/// What Wheels itself puts into `params`, where a form's struct would clash with it.
const PARAMS: &[&str] = &["action", "controller", "format", "key", "route"];

/// Fine for a model, but CFML or the generated controller already has a use for them. In a view, `status` is an argument
/// of `renderView`.
const NOT_VARIABLES: &str = "arguments client cluster config create delete edit fields index list local paging params show \
    status submitted super this update variables";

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
    lower_camel(name) + if is_taken { suffix } else { "" }
}

/// Wheels makes an address from the capitals in a name, so an acronym goes down whole: `FAQs` must not be /f-a-qs.
pub fn lower_camel(name: &str) -> String {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let rest = &name[capitals..];
    let starts_word = capitals > 1 && rest.starts_with(char::is_lowercase) && !matches!(rest, "s" | "es");
    let (acronym, rest) = name.split_at(capitals - usize::from(starts_word));
    acronym.to_ascii_lowercase() + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_acronym_goes_down_whole() {
        let names = ["OrderItems", "FAQ", "FAQs", "HTMLPages", "S3Files", "X"].map(super::lower_camel);
        assert_eq!(names, ["orderItems", "faq", "faqs", "htmlPages", "s3Files", "x"]);
    }
}
