//! Renames a column, and the properties that take their name from it.
//!
//! - `subject` settles what is renamed, and refuses what would not work.
//! - `names` changes the uses that the analysis resolves.
//! - `keys` changes the keys of records, and of the structs and forms that `carriers` finds to fill them.
//! - `clauses` changes the SQL that Wheels hands on as it is.
//! - `guesses` changes the reads that can hardly be anything else, and lists them.

mod carriers;
mod clauses;
mod guesses;
mod keys;
mod names;
mod subject;

use std::collections::BTreeSet;

use semantic::Analysis;
use subject::Subject;
use wheels::{AssociationKind, Snapshot};

use super::{
    associations::{self, models_on},
    error::{RenameError, parsed},
    renaming::{Renaming, SchemaChange},
    text,
};
use crate::Symbol;

pub fn rename(snapshot: &Snapshot, symbol: &Symbol, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let subject = Subject::of(snapshot, symbol, new)?;
    let sources = text::editable_sources(snapshot);
    let carriers = carriers::Carriers::find(&subject, &sources);
    let spelt = subject.spellings().into_iter().chain([new.to_lowercase()]).collect::<Vec<_>>();
    let sources: Vec<_> = sources.into_iter().filter(|source| text::has_any(source, &spelt)).collect();
    let mut of_others = BTreeSet::new();
    for source in &sources {
        let analysis = Analysis::new(snapshot, source);
        let mentions = analysis.mentions();
        names::rename(&subject, &analysis, &mentions, renaming)?;
        of_others.extend(keys::rename(&subject, &carriers, &analysis, &mentions, renaming));
        clauses::rename(&subject, &analysis, &mentions, renaming);
    }
    declarations(&subject, renaming)?;
    keep_associations(&subject, renaming)?;
    guesses::rename(&subject, &sources, &of_others, renaming);
    for model in &subject.models {
        renaming.list_unchanged(snapshot, &Symbol::column(snapshot, &model.name, &subject.property_in(model)));
    }
    renaming.doubts.retain(|(place, _)| !of_others.contains(place));
    note_migrations(&subject, renaming);
    renaming.schema_change = Some(SchemaChange::Column { table: subject.table, old: subject.column, new: new.into() });
    Ok(())
}

/// The `name` of each `property()` call.
fn declarations(subject: &Subject, renaming: &mut Renaming) -> Result<(), RenameError> {
    for model in &subject.models {
        let old = subject.property_in(model);
        let Some(place) = model.property(&old).and_then(|property| property.declared.as_ref()) else { continue };
        let source = parsed(subject.snapshot, &place.path)?;
        if place.span.of(source.text()).eq_ignore_ascii_case(&old) && !subject.is_shared_file(&place.path) {
            renaming.edit(&place.path, place.span, subject.new);
        } else {
            renaming.doubt(&source, place.span, "it declares the property, and must be changed by hand");
        }
    }
    Ok(())
}

/// A default foreign key follows from names, so the key that an association has had is written down.
fn keep_associations(subject: &Subject, renaming: &mut Renaming) -> Result<(), RenameError> {
    let snapshot = subject.snapshot;
    for (owner, association) in associations::all(snapshot) {
        let other = snapshot.model(&association.model);
        let belongs = association.kind == AssociationKind::BelongsTo;
        let (holder, keyed) = if belongs { (&owner, &other) } else { (&other, &owner) };
        let moves_foreign_key = association.foreign_key.iter().any(|key| subject.is_property(holder, key));
        let moves_primary_key = keyed.primary_key.iter().any(|key| subject.is_property(keyed, key));
        let is_default = association.foreign_key_place.is_none() && !association.foreign_key.is_empty();
        if is_default && (moves_foreign_key || (moves_primary_key && !association.polymorphic)) {
            let renamed = |key: &String| match subject.is_property(holder, key) {
                true => subject.new.to_owned(),
                false => associations::spelt_as_in(holder, key),
            };
            let keys: Vec<_> = association.foreign_key.iter().map(renamed).collect();
            associations::add_arguments(snapshot, &association, &[("foreignKey", keys.join(","))], !belongs, renaming)?;
        }
    }
    Ok(())
}

fn note_migrations(subject: &Subject, renaming: &mut Renaming) {
    let models = models_on(subject.snapshot, &subject.table);
    let is_ours = |name: &str| models.iter().any(|model| model.name.eq_ignore_ascii_case(name));
    for file in subject.snapshot.migrations() {
        let Some(source) = subject.snapshot.source(&file.path) else { continue };
        let named = source.calls().filter(|call| call.is_named("model"));
        if named.filter_map(|call| call.argument("name", 0)?.constant()).any(|name| is_ours(&name)) {
            renaming.notes.push(format!(
                "{} uses a model of this table. On a new database it runs before the rename, with the new code.",
                file.path
            ));
        }
    }
}
