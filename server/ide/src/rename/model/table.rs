//! The table that is renamed with its model.

use semantic::{Analysis, Mention, Target};
use syntax::Kind;
use wheels::{Model, Snapshot};

use crate::rename::{error::RenameError, renaming::Renaming, text};

const BEFORE_TABLE: &[&str] = &["from", "into", "join", "table", "update"];

/// The old name and the new one. `None` when the model names its table itself, or has none.
pub fn renamed(snapshot: &Snapshot, model: &Model, new: &str) -> Result<Option<(String, String)>, RenameError> {
    let (config, schema) = (snapshot.config(), snapshot.schema());
    let Some(old) = model.table.as_ref().filter(|_| model.table_place.is_none()) else { return Ok(None) };
    let prefix = old.strip_suffix(&config.inflector.table_name(&model.name)).unwrap_or_default();
    let new = format!("{prefix}{}", config.inflector.table_name(new));
    let known = schema.table(old);
    let is_plain_component = model.path.is_some() && !model.class.may_be_of_wheels();
    if new.eq_ignore_ascii_case(old) || (known.is_none() && (schema.complete || is_plain_component)) {
        return Ok(None);
    }
    if schema.table(&new).is_some() {
        let hint = format!("Choose another name, or keep the table with table(\"{old}\") in the model.");
        return Err(RenameError::conflict(format!("There is already a table `{new}`."), hint));
    }
    Ok(Some((known.map_or(old, |table| &table.name).clone(), new)))
}

pub fn rename(analysis: &Analysis, mentions: &[Mention], old: &str, new: &str, renaming: &mut Renaming) {
    let source = analysis.source;
    for word in text::words(source, &[old.to_lowercase()]) {
        let is_table = word.mentions(mentions).any(|own| matches!(own.target, Target::Table { .. }));
        let is_text = matches!(word.node.kind(), Kind::String | Kind::Text) && !word.is_resolved(mentions);
        let is_qualifier = word
            .after
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(['*']) || names_column(analysis, old, rest));
        let reads_like_it = is_text && (is_qualifier || word.follows(BEFORE_TABLE));
        let is_in_query = analysis.raw_sql().query_at(word.span).is_some();
        let is_in_clause = !is_in_query && word.clause_call().is_some() && !word.is_in_value();
        if is_table || is_expected_by_spec(analysis, &word) || (reads_like_it && is_in_clause) {
            renaming.edit(&source.path, word.span, new);
        } else if reads_like_it || (is_text && is_in_query) {
            renaming.doubt(source, word.span, "it may name the table in SQL");
        }
    }
}

/// As in `expect(model("Post").tableName()).toBe("posts")`.
fn is_expected_by_spec(analysis: &Analysis, word: &text::Word) -> bool {
    let is_whole = word.node.kind() == Kind::String && word.before.is_empty() && word.after.is_empty();
    let compared = word.node.argument_of().and_then(|(call, ..)| call.receiver()).filter(|_| is_whole);
    let is_its_table = |call: syntax::Call| {
        let on = call.receiver().filter(|_| call.is_named("tableName")).and_then(|on| analysis.model_of(on));
        let table = on.and_then(|on| analysis.snapshot.model(&on.name).table.clone());
        table.is_some_and(|table| table.eq_ignore_ascii_case(word.text()))
    };
    compared.is_some_and(|compared| compared.calls().any(is_its_table))
}

/// Whether the text starts with a column of the table, or with something that may be one.
fn names_column(analysis: &Analysis, table: &str, text: &str) -> bool {
    let name = text.split(|letter| !crate::references::words::is_word_letter(letter)).next().unwrap_or_default();
    let schema = analysis.snapshot.schema();
    let is_known = |table: &wheels::Table| table.column(name).is_some() || !table.complete;
    text.starts_with('#') || (!name.is_empty() && schema.table(table).is_none_or(is_known))
}
