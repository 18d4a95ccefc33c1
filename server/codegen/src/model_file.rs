//! Plans a model's file, from the project's template or ours.

use minijinja::{context, value::Serde};
use project::plan::Plan;
use registry::Result;

use crate::{
    conventions::Conventions, model_config, placeholders::Placeholders, project_templates::MODEL, template::render,
};

/// Each placeholder, with how the calls that it stands for begin.
const GROUPS: &[(&str, &str)] = &[
    ("|TableName|", "table("),
    ("{{belongsToRelationships}}", "belongsTo("),
    ("{{hasManyRelationships}}", "hasMany("),
    ("{{hasOneRelationships}}", "hasOne("),
    ("{{validations}}", "validates"),
    ("{{enums}}", "enum("),
];

pub fn plan(
    plan: &mut Plan,
    path: &str,
    name: &str,
    calls: &[String],
    force: bool,
    conventions: &Conventions,
) -> Result<()> {
    let constructor = conventions.config.constructor();
    let Some(own) = MODEL.customised(conventions.app())? else {
        let values = context! { calls => Serde(calls), constructor };
        return Ok(plan.create(path, render(include_str!("templates/model.cfc"), values), force)?);
    };

    let (mut values, mut unplaced) = (Placeholders::for_name(name, &conventions.config.inflector), Vec::new());
    for (placeholder, start) in GROUPS {
        let group = calls.iter().filter(|call| call.starts_with(start));
        values = values.with(placeholder, group.clone().map(|call| format!("{call};\n")).collect::<String>());
        unplaced.extend(group.filter(|_| !own.text.contains(placeholder)).cloned());
    }
    unplaced.extend(calls.iter().filter(|call| !GROUPS.iter().any(|(_, start)| call.starts_with(start))).cloned());
    // A template from before validations and enums had placeholders must not lose them.
    let mut code = own.fill(&values)?;
    match model_config::appended(&syntax::parse(&code, syntax::Dialect::Component), constructor, &unplaced) {
        Some(edit) => code.insert_str(edit.range.start, &edit.text),
        None if unplaced.is_empty() => {}
        None => plan.note(format!(
            "The template has no placeholder for these calls. Add them to {path} by hand: {};",
            unplaced.join("; ")
        )),
    }
    Ok(plan.create(path, code, force)?)
}
