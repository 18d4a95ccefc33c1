//! The `valueField` and `textField` of a list of options, for `unknown-property`.

use semantic::Shape;
use wheels::Model;

use crate::prelude::*;

pub fn report(check: &Check, found: &mut Findings) {
    for bound in check.direct_calls().filter(|bound| is_one_of(&bound.function.name, &["select", "selectTag"])) {
        let options = bound.get("options").and_then(|options| check.model_of(options.unquoted()));
        let Some(on) = options.filter(|on| on.certain && on.columns_known && on.shape == Shape::Query) else {
            continue;
        };
        let models: Vec<_> = on.models().iter().map(|name| check.snapshot.model(name)).collect();
        if !models.iter().all(|model| has_known_rows(model)) {
            continue;
        }
        let columns = || models.iter().flat_map(|model| &model.properties).map(|property| property.name.as_str());
        for value in ["valuefield", "textfield"].into_iter().filter_map(|field| bound.get(field)) {
            let Some(name) = value.constant().filter(|name| !models.iter().any(|model| has(model, name))) else {
                continue;
            };
            let message = format!("The rows of `{}` have no column `{name}`, so the helper throws.", on.name);
            found.add(content_span(value), message).suggest(&name, nearest(&name, columns()));
        }
    }
}

/// `afterFind` can add columns to a query.
fn has_known_rows(model: &Model) -> bool {
    model.complete && !model.callbacks.iter().any(|callback| callback.event == "afterFind")
}

/// A joined column whose name is taken gets its model's name in front.
fn has(model: &Model, column: &str) -> bool {
    let unprefixed =
        column.split_at_checked(model.name.len()).filter(|(start, _)| start.eq_ignore_ascii_case(&model.name));
    model.property(column).is_some() || unprefixed.is_some_and(|(_, rest)| model.property(rest).is_some())
}
