//! Renames a model, and its table where that follows the name. Associations keep their names and their keys.

mod table;

use project::inflect::{capitalize, uncapitalize};
use semantic::{Analysis, Clause, Mention, Target};
use syntax::{Kind, Span, is_one_of};
use wheels::{AssociationKind, Cause, FileKind, Model, Snapshot};

use super::{
    associations,
    error::{RenameError, checked, parsed},
    renaming::{Renaming, SchemaChange},
    text,
};
use crate::{Symbol, references::refers};

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "application", "cgi", "cookie", "form", "model", "request", "server", "session", "url", "wheels",
];

pub fn rename(snapshot: &Snapshot, old: &str, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let (model, short) = (snapshot.model(old), capitalize(checked(new)?));
    let package = &model.name[..model.name.len() - last_part(&model.name).len()];
    let new = format!("{package}{short}");
    refuse(snapshot, &model, &new)?;
    let table = table::renamed(snapshot, &model, &new)?;
    move_files(snapshot, &model, &short, renaming)?;
    keep_associations(snapshot, &model, &new, renaming)?;

    let symbol = Symbol::model(snapshot, &model.name);
    let olds = table.iter().map(|(old, _)| &**old).chain([last_part(&model.name)]);
    let spellings: Vec<_> = olds.map(str::to_lowercase).collect();
    let joined = joined_names(snapshot, &model);
    for source in text::editable_sources(snapshot) {
        let analysis = Analysis::new(snapshot, &source);
        partials_by_name(&analysis, &model, renaming);
        if !text::has_any(&source, &spellings) {
            continue;
        }
        let mentions = analysis.mentions();
        for mention in mentions.iter().filter(|mention| text::is_written_out(&analysis, mention)) {
            if refers(&analysis, mention, &symbol) {
                let start = mention.span.end as usize - last_part(&mention.name).len();
                renaming.edit(&source.path, Span::new(start, mention.span.end as usize), &short);
            }
            joined_column(&analysis, mention, &model, &short, renaming);
        }
        unsettled_columns(&analysis, &joined, renaming);
        table.iter().for_each(|(old, new)| table::rename(&analysis, &mentions, old, new, renaming));
    }
    bound_routes(snapshot, &model, renaming);
    renaming.list_unchanged(snapshot, &symbol);
    let type_columns = type_columns(snapshot, &model);
    if table.is_some() || !type_columns.is_empty() {
        renaming.schema_change = Some(SchemaChange::Model { old: model.name.clone(), new, table, type_columns });
    }
    Ok(())
}

fn last_part(name: &str) -> &str {
    name.rsplit(['.', '/']).next().unwrap_or(name)
}

fn refuse(snapshot: &Snapshot, model: &Model, new: &str) -> Result<(), RenameError> {
    let taken = |message| Err(RenameError::conflict(message, "Choose another name."));
    if is_one_of(last_part(&model.name), &["Model"]) {
        return Err(RenameError::bad("Wheels finds the base model by its name.", "Name one of the app's models."));
    }
    if is_one_of(last_part(new), RESERVED) {
        return taken(format!("`{new}` is the name of a base component or of a CFML scope."));
    }
    if new.eq_ignore_ascii_case(&model.name) {
        return taken(format!("The model is already called `{}`, and letter case does not count.", model.name));
    }
    if let Some(path) = &snapshot.model(new).path {
        return taken(format!("There is already a model `{new}`, in {path}."));
    }
    if let Some(place) = crate::references::references(snapshot, &Symbol::model(snapshot, new)).first() {
        return taken(format!("{}:{} already uses a model `{new}`, which needs no file.", place.path, place.line));
    }
    if model.table_place.is_none() && model.gaps.iter().any(|gap| matches!(gap.cause, Cause::ComputedTable)) {
        return Err(RenameError::conflict(
            format!("The source does not say which table {} reads.", model.name),
            "Name it with table() in the model, and try again.",
        ));
    }
    model.path.iter().try_for_each(|path| parsed(snapshot, path).map(drop))
}

/// The component, and the spec that is named after it.
fn move_files(snapshot: &Snapshot, model: &Model, new: &str, renaming: &mut Renaming) -> Result<(), RenameError> {
    let beside = |path: &str, name: &str| format!("{}/{name}.cfc", wheels::folder_of(path));
    if let Some(path) = &model.path {
        super::view::plan_move(snapshot, path, &beside(path, new), renaming)?;
    }
    let ending = format!("/models/{}spec.cfc", model.name.replace('.', "/").to_lowercase());
    for path in snapshot.files().iter().filter(|path| path.to_lowercase().ends_with(&ending)) {
        let moved = beside(path, &format!("{new}Spec"));
        if snapshot.kind_of(path) == FileKind::Test && snapshot.find(&moved).is_none() {
            renaming.moves.push((path.clone(), moved));
        }
    }
    Ok(())
}

fn keep_associations(
    snapshot: &Snapshot,
    model: &Model,
    new: &str,
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    for (owner, association) in associations::all(snapshot) {
        let leads_to_it = association.model.eq_ignore_ascii_case(&model.name);
        let belongs = association.kind == AssociationKind::BelongsTo;
        let is_keyed_by_it = if belongs { leads_to_it } else { owner.name == model.name };
        let mut arguments = Vec::new();
        if leads_to_it && association.model_place.is_none() {
            arguments.push(("modelName", new.to_owned()));
        }
        let has_default_key = association.foreign_key_place.is_none() && !association.foreign_key.is_empty();
        if is_keyed_by_it && has_default_key && !association.polymorphic {
            let holder = if belongs { owner.clone() } else { snapshot.model(&association.model) };
            let keys = association.foreign_key.iter().map(|key| associations::spelt_as_in(&holder, &uncapitalize(key)));
            arguments.push(("foreignKey", keys.collect::<Vec<_>>().join(",")));
        }
        if !arguments.is_empty() {
            associations::add_arguments(snapshot, &association, &arguments, is_keyed_by_it && !belongs, renaming)?;
        }
    }
    Ok(())
}

/// In the result of a join, `postTitle` has the model's name in it.
fn joined_column(analysis: &Analysis, mention: &Mention, model: &Model, new: &str, renaming: &mut Renaming) {
    let Target::Column { clause: Clause::Member | Clause::Select, .. } = mention.target else { return };
    let Some((owner, property)) = mention.property(analysis.snapshot) else { return };
    if owner.name.eq_ignore_ascii_case(&model.name) && !mention.name.eq_ignore_ascii_case(&property.name) {
        let start = mention.span.start as usize;
        renaming.edit(&analysis.source.path, Span::new(start, start + model.name.len()), uncapitalize(new));
    }
}

/// The names that a join can give the model's columns. A property of that name, such as `postId`, stays.
fn joined_names(snapshot: &Snapshot, model: &Model) -> Vec<String> {
    let models: Vec<_> = snapshot.model_names().iter().map(|name| snapshot.model(name)).collect();
    let is_real = |name: &String| {
        snapshot.schema().tables.iter().any(|table| table.column(name).is_some())
            || models.iter().any(|own| own.property(name).is_some())
    };
    let joined = model.properties.iter().map(|property| format!("{}{}", model.name, property.name).to_lowercase());
    joined.filter(|name| !is_real(name)).collect()
}

/// Where it is not known what such a name is read from.
fn unsettled_columns(analysis: &Analysis, joined: &[String], renaming: &mut Renaming) {
    for word in text::words(analysis.source, joined) {
        let is_variable = word.node.kind() == Kind::Identifier && !analysis.bindings(word.node).is_empty();
        if matches!(word.node.kind(), Kind::Identifier | Kind::Member | Kind::String) && !is_variable {
            renaming.doubt_unless_changed(analysis.source, word.span, "a join may have named it after the model");
        }
    }
}

/// `includePartial(post)` finds its file, and names its record there, by the model's name.
fn partials_by_name(analysis: &Analysis, model: &Model, renaming: &mut Renaming) {
    let calls = analysis.source.calls().filter(|call| is_one_of(call.name(), &["includePartial", "renderPartial"]));
    let given = calls.flat_map(|call| [call.argument("partial", 0), call.named("object"), call.named("objects")]);
    for value in given.flatten() {
        if analysis.model_of(value).is_some_and(|on| on.name.eq_ignore_ascii_case(&model.name)) {
            renaming.doubt(analysis.source, value.span(), "Wheels names this partial or its record after the model");
        }
    }
}

fn bound_routes(snapshot: &Snapshot, model: &Model, renaming: &mut Renaming) {
    for route in &snapshot.routes().all {
        if crate::bound_model(snapshot, route).is_some_and(|bound| bound.eq_ignore_ascii_case(&model.name)) {
            let reason = "its binding finds the model, and fills `params`, by the model's name";
            renaming.doubts.push((route.origin.place.clone(), reason));
        }
    }
}

/// The tables and columns in which polymorphic associations store the model's name.
fn type_columns(snapshot: &Snapshot, model: &Model) -> Vec<(String, String)> {
    let polymorphic = model.associations.iter().filter(|own| own.polymorphic && !own.model.is_empty());
    let column_of = |association: &wheels::Association| {
        let (holder, place) = (snapshot.model(&association.model), &association.name.place);
        let source = snapshot.source(&place.path)?;
        let call = source.node_at(place.span.start as usize).ancestors().find_map(syntax::Node::as_call)?;
        let property = format!("{}Type", call.named("as")?.constant()?);
        let column = holder.property(&property).and_then(|own| Some(own.column.as_ref()?.name.clone()));
        Some((holder.table.clone()?, column.unwrap_or(property)))
    };
    let mut columns: Vec<_> = polymorphic.filter_map(column_of).collect();
    columns.sort();
    columns.dedup();
    columns
}
