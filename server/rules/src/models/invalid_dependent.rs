use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "invalid-dependent",
    doc: "`dependent` is not `delete`, `deleteAll`, `remove`, `removeAll` or `false`, so deleting a record throws.",
    example: Example {
        within: "model",
        wrong: r#"hasMany(name="comments", foreignKey="postId", dependent="destroy");"#,
        right: r#"hasMany(name="comments", foreignKey="postId", dependent="delete");"#,
    },
    check,
    ..Rule::DEFAULT
};

const CHOICES: [&str; 4] = ["delete", "deleteAll", "remove", "removeAll"];

fn check(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["hasMany", "hasOne"]).filter(|_| matches!(check.kind, FileKind::Model(_))) {
        let Some(value) = call.argument("dependent", 5).filter(|value| value.boolean() != Some(false)) else {
            continue;
        };
        let Some(written) = value.constant().filter(|it| !it.is_empty() && !is_one_of(it, &CHOICES)) else {
            continue;
        };
        let message =
            format!("`{written}` is no choice of `dependent`, so deleting throws. Use {}.", CHOICES.join(", "));
        let same = match written.to_lowercase().as_str() {
            "destroy" => Some("delete"),
            "delete_all" | "destroyall" => Some("deleteAll"),
            "nullify" => Some("removeAll"),
            _ => None,
        };
        found.add(content_span(value), message).suggest(&written, same.or(nearest(&written, CHOICES)));
    }
}
