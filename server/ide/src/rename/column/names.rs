//! The uses of a column that the analysis resolves: clauses, arguments, members, dynamic methods and raw SQL.

use project::inflect::{capitalize, uncapitalize};
use semantic::{Analysis, Callee, Clause, Mention, Target, Type};
use syntax::{Kind, Node, Role, is_one_of};
use wheels::{FileKind, MethodKind, Model};

use super::subject::{Subject, Whose};
use crate::rename::{error::RenameError, renaming::Renaming, text};

/// Written bare, these are scopes or parts of the language, and no column of a query.
#[rustfmt::skip]
const NOT_BARE: &[&str] = &[
    "application", "arguments", "cgi", "client", "contains", "cookie", "eq", "form", "function", "gt", "gte", "local",
    "lt", "lte", "mod", "neq", "new", "request", "server", "session", "super", "this", "url", "var", "variables",
];

const MAY_BE_OTHER: &str = "it was changed, but may also be a column of another table";

pub fn rename(
    subject: &Subject,
    analysis: &Analysis,
    mentions: &[Mention],
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    for mention in mentions.iter().filter(|mention| text::is_written_out(analysis, mention)) {
        match &mention.target {
            Target::Column { models, clause } => property(subject, analysis, mention, (models, *clause), renaming)?,
            Target::TableColumn { table } => in_sql(subject, analysis, mention, table, renaming)?,
            Target::Function => method(subject, analysis, mention, renaming),
            Target::Variable if is_captured(subject, analysis, mention) => {
                renaming.doubt(analysis.source, mention.span, "inside this loop, the new column hides the variable");
            }
            _ => {}
        }
    }
    Ok(())
}

fn property(
    subject: &Subject,
    analysis: &Analysis,
    mention: &Mention,
    (models, clause): (&[String], Clause),
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let (snapshot, source) = (subject.snapshot, analysis.source);
    let Some((model, property)) = mention.property(snapshot) else {
        // A parent that has no table of its own names the properties of its heirs.
        let is_old = mention.name.eq_ignore_ascii_case(&subject.column);
        if is_old
            && is_on_own_model(analysis, mention)
            && whose(subject, analysis, mention, &mention.name) == Whose::Ours
        {
            renaming.edit(&source.path, mention.span, subject.new);
        }
        return Ok(());
    };
    let is_ours = subject.is_property(&model, &property.name);
    let name = if is_ours { subject.new } else { &property.name };
    let earlier = models.iter().map(|own| snapshot.model(own)).take_while(|own| own.name != model.name);
    let earlier: Vec<_> = earlier.collect();
    let is_affected = is_ours || earlier.iter().any(|own| subject.is_table_of(own)) && is_either(subject, name);
    if !is_affected || is_variable(analysis, mention) {
        return Ok(());
    }
    let is_taken = earlier.iter().any(|own| has_afterwards(subject, own, name));
    let has_prefix = !mention.name.eq_ignore_ascii_case(&property.name);
    let is_qualified = source.text()[..mention.span.start as usize].ends_with('.');
    let prefixed = || format!("{}{}", uncapitalize(&model.name), capitalize(name));
    let is_selected = !rows_behind(analysis, mention).is_some_and(|rows| rows.columns_known);
    let written = match clause {
        Clause::Finder if capitalize(name).contains("And") => {
            return Err(refusal(analysis, mention, "Wheels would split the finder at the `And` in the new name"));
        }
        Clause::Finder => capitalize(name),
        Clause::Member if is_selected && is_aliased(subject, &mention.name) => return Ok(()),
        // Wheels puts a joined model's name before a column whose name is taken.
        Clause::Member if !is_selected && is_taken => prefixed(),
        Clause::Member if !is_selected => name.to_owned(),
        Clause::Member | Clause::Select if has_prefix || (is_taken && !is_qualified) => prefixed(),
        Clause::Where | Clause::Order | Clause::Group if is_taken && !is_qualified => {
            format!("{}.{name}", model.table.as_deref().unwrap_or_default())
        }
        _ => name.to_owned(),
    };
    let is_shared = is_ours && !has_prefix && whose(subject, analysis, mention, &property.name) == Whose::Shared;
    if is_shared || written.eq_ignore_ascii_case(&mention.name) {
        return Ok(());
    }
    refuse_if_bare(analysis, mention, &written)?;
    renaming.edit(&source.path, mention.span, written);
    if subject.has_namesake && !is_certain(analysis, mention) {
        renaming.doubt(source, mention.span, MAY_BE_OTHER);
    }
    Ok(())
}

/// A value that is sometimes a row and sometimes an object is still of one model.
fn is_certain(analysis: &Analysis, mention: &Mention) -> bool {
    let types = holder(mention).map(|holder| analysis.possible_types(holder)).unwrap_or_default();
    let is_sure = |held: &Type| matches!(held, Type::Model(on) if on.certain);
    crate::references::has_certain_model(analysis, mention) || (types.len() > 1 && types.iter().all(is_sure))
}

fn is_either(subject: &Subject, name: &str) -> bool {
    is_one_of(name, &[subject.new, &subject.column])
}

fn has_afterwards(subject: &Subject, model: &Model, name: &str) -> bool {
    let gains_it = name.eq_ignore_ascii_case(subject.new) && subject.is_property(model, &subject.property_in(model));
    gains_it || (model.property(name).is_some() && !subject.is_property(model, name))
}

/// Whether some `select` makes this name up, so that a result may have it from there.
fn is_aliased(subject: &Subject, name: &str) -> bool {
    struct IsAliased(bool);

    let name = name.to_lowercase();
    let find = |snapshot: &wheels::Snapshot| {
        let has_alias = |source: &std::sync::Arc<wheels::Source>| {
            let mut words = text::words(source, std::slice::from_ref(&name));
            words.any(|word| word.node.kind() == Kind::String && word.follows(&["as"]) && word.clause_call().is_some())
        };
        IsAliased(text::editable_sources(snapshot).iter().any(has_alias))
    };
    subject.snapshot.derive(&name, find).0
}

/// The query or the record that a member or a bare name is read from.
fn rows_behind(analysis: &Analysis, mention: &Mention) -> Option<semantic::ModelType> {
    let Target::Column { models, .. } = &mention.target else { return None };
    let held = mention.node.child(Role::Receiver).and_then(|receiver| analysis.model_of(receiver));
    held.or_else(|| analysis.rows_at(mention.node).into_iter().find(|rows| rows.models() == *models))
}

/// In a loop over a query, a local variable and a scoped name still come before a column.
fn is_variable(analysis: &Analysis, mention: &Mention) -> bool {
    let node = mention.node;
    let is_on = |scope| node.child(Role::Receiver).is_some_and(|receiver| receiver.is_identifier(scope));
    let is_partial = matches!(analysis.kind, FileKind::Partial { .. });
    match node.kind() {
        _ if mention.argument.is_some() => false,
        Kind::Member => is_on("local") || is_on("variables") || (is_on("arguments") && !is_partial),
        Kind::Identifier => node.enclosing_function().is_some_and(|function| {
            let declares = |own: Node| match own.kind() {
                Kind::Parameter => own.is_named(node.name()),
                _ => own.has_var() && own.child(Role::Target).is_some_and(|target| target.is_named(node.name())),
            };
            function.descendants().any(declares)
        }),
        _ => false,
    }
}

/// What the name is looked up on. `None` for a bare call, which goes to the file's own model.
fn holder<'a>(mention: &Mention<'a>) -> Option<Node<'a>> {
    match &mention.argument {
        Some((call, _)) => call.named("objectName").or_else(|| call.receiver()),
        None if mention.node.kind() == Kind::Identifier => {
            mention.node.ancestors().find_map(|outer| outer.attribute("query"))
        }
        None => mention.node.child(Role::Receiver),
    }
}

fn is_on_own_model(analysis: &Analysis, mention: &Mention) -> bool {
    matches!(analysis.kind, FileKind::Model(_)) && holder(mention).is_none_or(|holder| holder.is_identifier("this"))
}

fn whose(subject: &Subject, analysis: &Analysis, mention: &Mention, name: &str) -> Whose {
    match holder(mention) {
        _ if is_on_own_model(analysis, mention) => subject.whose_in_file(&analysis.source.path, name),
        Some(holder) => subject.whose(analysis, holder, name),
        None => Whose::Unknown,
    }
}

fn in_sql(
    subject: &Subject,
    analysis: &Analysis,
    mention: &Mention,
    table: &str,
    renaming: &mut Renaming,
) -> Result<(), RenameError> {
    let (source, schema) = (analysis.source, subject.snapshot.schema());
    let is_ours = table.eq_ignore_ascii_case(&subject.table) && mention.name.eq_ignore_ascii_case(&subject.column);
    let query = analysis.raw_sql().query_at(mention.span);
    let is_bare = !source.text()[..mention.span.start as usize].trim_end_matches(['`', '"', '[']).ends_with('.');
    let has_new = |own: &String| schema.table(own).is_some_and(|own| own.column(subject.new).is_some());
    let has_both = query.is_some_and(|query| query.tables.contains(&subject.table) && query.tables.iter().any(has_new));
    if has_both && is_bare && (is_ours || mention.name.eq_ignore_ascii_case(subject.new)) {
        renaming.doubt(source, mention.span, "two tables of this query will have a column of this name");
    }
    let is_read = matches!(mention.node.kind(), Kind::Member | Kind::Identifier) && mention.argument.is_none();
    let is_other = is_read
        && (is_variable(analysis, mention) || whose(subject, analysis, mention, &mention.name) == Whose::Shared);
    if is_ours && !is_other {
        refuse_if_bare(analysis, mention, subject.new)?;
        renaming.edit(&source.path, mention.span, subject.new);
        if query.is_some_and(|query| !query.is_on_own_database) {
            renaming.doubt(source, mention.span, "it was changed, but its datasource may be another database");
        }
    }
    Ok(())
}

/// `titleHasChanged` and its like. The parts of a finder are mentions of their own.
fn method(subject: &Subject, analysis: &Analysis, mention: &Mention, renaming: &mut Renaming) {
    let Some(Callee::Dynamic(model, method)) = mention.node.as_call().map(|call| analysis.callee(call)) else { return };
    let MethodKind::Property(form, name) = &method.kind else { return };
    if subject.is_property(&model, name) && whose(subject, analysis, mention, name) != Whose::Shared {
        let new = if form.starts_with('*') { subject.new.to_owned() } else { capitalize(subject.new) };
        renaming.edit(&analysis.source.path, mention.span, form.replace('*', &new));
    }
}

fn is_captured(subject: &Subject, analysis: &Analysis, mention: &Mention) -> bool {
    let has_column = |rows: &semantic::ModelType| {
        rows.models().iter().any(|model| subject.is_table_of(&subject.snapshot.model(model)))
    };
    mention.name.eq_ignore_ascii_case(subject.new)
        && mention.node.kind() == Kind::Identifier
        && mention.node.role() != Role::Target
        && analysis.rows_at(mention.node).iter().any(has_column)
}

fn refuse_if_bare(analysis: &Analysis, mention: &Mention, new: &str) -> Result<(), RenameError> {
    let is_bare = mention.node.kind() == Kind::Identifier && mention.node.span() == mention.span;
    match is_bare && is_one_of(new, NOT_BARE) {
        true => Err(refusal(analysis, mention, "the column is written bare, and CFML gives the new name a meaning")),
        false => Ok(()),
    }
}

fn refusal(analysis: &Analysis, mention: &Mention, reason: &str) -> RenameError {
    let place = analysis.source.place(mention.span);
    let message = format!("At {}:{}, {reason}.", place.path, place.line);
    RenameError::conflict(message, "Choose another name, or write that place in another way first.")
}
