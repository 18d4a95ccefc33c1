use std::collections::BTreeSet;

use wheels::{Model, Snapshot};

use crate::{built_ins::owner_of, prelude::*};

pub const RULE: Rule = Rule {
    name: "mass-assignment",
    severity: Severity::Warning,
    doc: "A struct from the request goes into a model whole, and the model has columns that no form of the app \
          offers. A visitor can add fields and set those too. `accessibleProperties` or `protectedProperties` in \
          the model prevents it. Keys, timestamps and what the action sets itself do not count.",
    example: Example {
        within: "action",
        wrong: r#"post = model("Post").new(params.post);"#,
        right: r#"post = model("Post").new(title=params.post.title);"#,
    },
    check,
    weakness: Some(Weakness { cwe: 915, score: 6.5 }),
    ..Rule::DEFAULT
};

const WRITERS: &[&str] = &["new", "create", "update", "updateByKey", "updateOne", "setProperties"];
const TIMESTAMPS: &[&str] = &["createdAt", "updatedAt", "deletedAt"];
const MOST_NAMED: usize = 5;

fn check(check: &Check, found: &mut Findings) {
    if !matches!(check.kind, FileKind::Controller(_)) {
        return;
    }
    for bound in check.direct_calls().filter(|bound| is_one_of(&bound.function.name, WRITERS)) {
        let Some(value) = bound.get("properties").map(Node::unquoted) else { continue };
        let Some(path) = value.path().filter(|path| path.len() == 2 && path[0].eq_ignore_ascii_case("params")) else {
            continue;
        };
        let Some(on) = bound.call.receiver().and_then(|it| check.model_of(it)).filter(|on| on.certain) else {
            continue;
        };
        let model = check.snapshot.model(&on.name);
        let Some(mut open) = open_properties(check, &model) else { continue };
        let offered = check.snapshot.derive_stable(&path[1].to_lowercase(), Fields::of_object);
        // Without a form, as in an API, nothing says which fields are meant.
        if offered.0.is_empty() || offered.0.contains(COMPUTED) {
            continue;
        }
        open.retain(|name| !offered.0.contains(&name.to_lowercase()) && !is_settled_in(owner_of(value), name));
        if !open.is_empty() {
            let names: Vec<_> = open.iter().take(MOST_NAMED).map(|name| format!("`{name}`")).collect();
            let more = if open.len() > MOST_NAMED { " and more" } else { "" };
            let message = format!(
                "A request can also set {}{more}, which no form offers. List the form's fields with \
                 `accessibleProperties` in `{}`.",
                names.join(", "),
                model.name
            );
            found.add(value.span(), message);
        }
    }
}

/// The columns that a struct can set. `None` when the model lists them, or they are not known.
fn open_properties<'m>(check: &Check, model: &'m Model) -> Option<Vec<&'m str>> {
    let mut closed: Vec<String> = model.primary_key.clone();
    for source in model.class.lineage.iter().filter_map(|path| check.snapshot.source(path)) {
        for call in source.calls() {
            if call.is_named("accessibleProperties") {
                return None;
            } else if call.is_named("protectedProperties") {
                closed.extend(call.arguments().next()?.value().constant()?.split(',').map(|it| it.trim().into()));
            }
        }
        // A callback that sets a property has the last word.
        let targets = source.nodes_of(Kind::Assign).filter_map(|assignment| assignment.child(Role::Target));
        closed.extend(targets.filter(|target| target.kind() == Kind::Member).map(|target| target.name().into()));
    }
    let is_open = |name: &&str| !is_one_of(name, TIMESTAMPS) && !closed.iter().any(|it| it.eq_ignore_ascii_case(name));
    let columns = model.properties.iter().filter(|property| property.column.is_some());
    model.declarations_complete.then(|| columns.map(|property| property.name.as_str()).filter(is_open).collect())
}

/// Whether the function assigns the property, passes it by name or deletes it from the struct.
fn is_settled_in(function: Node, property: &str) -> bool {
    function.descendants().any(|node| match node.kind() {
        Kind::Member => node.role() == Role::Target && node.is_named(property),
        Kind::Pair => node.is_named(property),
        Kind::String => node.as_str().is_some_and(|it| it.raw_content().eq_ignore_ascii_case(property)),
        _ => false,
    })
}

/// Stands for a field whose name the source does not show.
const COMPUTED: &str = "*";

/// The names of fields, in lower case.
#[derive(PartialEq)]
struct Fields(BTreeSet<String>);

impl Fields {
    /// Those that the app's views offer for one object.
    fn of_object(snapshot: &Snapshot, object: &str) -> Self {
        let prefix = format!("{object}[");
        let all = snapshot.derive_stable("", |snapshot, _| AllFields::of(snapshot));
        let own = all.0.range(prefix.clone()..).map_while(|field| field.strip_prefix(&prefix));
        Self(own.map(String::from).collect())
    }

    /// Each as `object[property`.
    fn of_view(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path) else { return Self(BTreeSet::new()) };
        let mut fields: BTreeSet<String> = source.calls().filter_map(field_of_helper).collect();
        let (text, is_in_name) = (source.text(), |letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        for (at, _) in text.match_indices('[') {
            let (before, after) = (text[..at].trim_end_matches(is_in_name), &text[at + 1..]);
            if before.ends_with(['"', '\'']) {
                let property = after.split_once(']').map(|(name, _)| name).filter(|it| it.chars().all(is_in_name));
                fields.insert(format!("{}[{}", &text[before.len()..at], property.unwrap_or(COMPUTED)).to_lowercase());
            }
        }
        Self(fields)
    }
}

/// Those of every view, so that each object need not go through all views.
#[derive(PartialEq)]
struct AllFields(BTreeSet<String>);

impl AllFields {
    fn of(snapshot: &Snapshot) -> Self {
        let views = snapshot.files_under(&snapshot.config().views);
        Self(views.iter().flat_map(|path| snapshot.derive_stable(path, Fields::of_view).0.clone()).collect())
    }
}

fn field_of_helper(call: Call) -> Option<String> {
    let object = call.argument("objectName", 0)?.as_str()?.raw_content();
    let property = call.argument("property", 1)?.constant();
    Some(format!("{object}[{}", property.as_deref().unwrap_or(COMPUTED)).to_lowercase())
}
