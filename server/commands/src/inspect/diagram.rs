//! The tables and the models' associations, as a Mermaid diagram.

use std::collections::{BTreeMap, HashSet};

use wheels::{AssociationKind, Model, Schema, Snapshot, Table};

/// A foreign key, by its table and its columns in lower case, and the table that it refers to.
type Key = (String, Vec<String>, String);

#[derive(Default)]
struct Link {
    is_optional: bool,
    has_one_child: bool,
    names: Vec<String>,
}

/// With `only`, that table and those that it is linked to.
pub fn mermaid(snapshot: &Snapshot, only: Option<&Table>) -> String {
    let schema = snapshot.schema();
    let mut links = links(snapshot, &schema);
    links.retain(|(child, _, parent), _| only.is_none_or(|table| table.name == *child || table.name == *parent));
    let linked: HashSet<_> = links.keys().flat_map(|(child, _, parent)| [child, parent]).collect();
    let foreign: HashSet<_> = links.keys().flat_map(|(child, key, _)| key.iter().map(move |it| (child, it))).collect();

    let mut lines = vec!["erDiagram".to_owned()];
    let is_shown = |table: &&Table| only.is_none_or(|only| only.name == table.name || linked.contains(&table.name));
    for table in schema.tables.iter().filter(is_shown) {
        lines.push(format!("    {} {{", quoted(&table.name)));
        for column in &table.columns {
            let is_foreign = foreign.contains(&(&table.name, &column.name.to_lowercase()));
            let keys = match (column.primary_key, is_foreign) {
                (true, true) => " PK, FK",
                (true, false) => " PK",
                (false, true) => " FK",
                (false, false) => "",
            };
            let (kind, name) =
                (word(if column.kind.is_empty() { "unknown" } else { &column.kind }), word(&column.name));
            let real_name = if name == column.name { String::new() } else { format!(" {}", quoted(&column.name)) };
            lines.push(format!("        {kind} {name}{keys}{real_name}"));
        }
        lines.push("    }".into());
    }
    for ((child, _, parent), link) in &links {
        let (left, right) = (if link.is_optional { "|o" } else { "||" }, if link.has_one_child { "o|" } else { "o{" });
        let label = quoted(&link.names.join(", "));
        lines.push(format!("    {} {left}--{right} {} : {label}", quoted(parent), quoted(child)));
    }
    lines.join("\n")
}

/// The two sides of an association become one link.
fn links(snapshot: &Snapshot, schema: &Schema) -> BTreeMap<Key, Link> {
    let table_of = |model: &Model| {
        let name = model.table.as_ref()?;
        Some(schema.table(name).map_or(name, |table| &table.name).clone())
    };
    let mut links = BTreeMap::<Key, Link>::new();
    for model in snapshot.model_names().iter().map(|name| snapshot.model(name)) {
        for association in model.associations.iter().filter(|it| !it.model.is_empty() && !it.foreign_key.is_empty()) {
            let other = snapshot.model(&association.model);
            let (child, parent) =
                if association.kind == AssociationKind::BelongsTo { (&model, &other) } else { (&other, &model) };
            let Some((child_table, parent_table)) = table_of(child).zip(table_of(parent)) else { continue };
            let column = |property: &str| child.property(property)?.column.as_ref();
            let name = |property: &String| column(property).map_or(property, |column| &column.name).to_lowercase();
            let key = (child_table, association.foreign_key.iter().map(name).collect(), parent_table);
            let link = links.entry(key).or_default();
            link.is_optional = association.foreign_key.iter().any(|it| column(it).is_none_or(|it| it.nullable));
            link.has_one_child |= association.kind == AssociationKind::HasOne;
            if !link.names.contains(&association.name.text) {
                link.names.push(association.name.text.clone());
            }
        }
    }
    links
}

/// Mermaid has no escape for these inside quotes.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace(|letter: char| "\"%\\~".contains(letter) || letter.is_control(), "_"))
}

/// A column's name or type cannot be quoted, and must not be one of the marks for keys.
fn word(text: &str) -> String {
    let word = text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let is_plain =
        word.starts_with(|first: char| !first.is_ascii_digit()) && !syntax::is_one_of(&word, &["pk", "fk", "uk"]);
    if is_plain { word } else { format!("_{word}") }
}
