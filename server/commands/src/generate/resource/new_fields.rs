//! Adds new columns to the controllers and views that were generated for a model.

use codegen::{
    base_code::Part,
    conventions::{Conventions, written},
    model_config,
};
use project::{
    plan::Plan,
    text::{TextEdit, indentation, line_start},
};
use syntax::{File, Kind, Node, Span};
use wheels::Model;

use super::{
    field::Field,
    markup::{Section, indented},
    naming, values,
};
use crate::Result;

/// Only files that still have the places made for this are edited. A note names the others.
pub fn plan(plan: &mut Plan, model: &Model, columns: &[&str], is_editable: bool, now: &Conventions) -> Result<()> {
    let controllers = now.controllers_of(&model.name);
    if controllers.is_empty() {
        return Ok(());
    }
    let after = now.after(&[plan]);
    let mut fields = Field::all_of(&after.snapshot.model(&model.name), &after);
    fields.retain(|field| columns.iter().any(|column| column.eq_ignore_ascii_case(&field.name)));
    let closed: Vec<_> =
        fields.iter().filter(|field| !is_editable && field.is_editable()).map(|field| &*field.name).collect();
    if !closed.is_empty() {
        plan.note(format!(
            "No form or API can set {} yet. Generate with --editable for that, or add to each controller's submitted().",
            closed.join(", ")
        ));
    }
    for field in fields.iter().filter(|field| !is_editable && field.is_required && field.default.is_none()) {
        plan.note(format!("`{}` is required, so they cannot save a record until something sets it.", field.name));
    }
    fields.iter_mut().for_each(|field| field.is_read_only |= !is_editable);
    let record = naming::variable(&model.name, "Record", now);
    let records = naming::variable(&now.config.inflector.pluralize(&model.name), "Records", now);

    let mut left_alone = Vec::new();
    for controller in controllers {
        let mut edit = |path: Option<String>, make: &dyn Fn(&File) -> Option<Vec<TextEdit>>| -> Result<()> {
            let Some(path) = path else { return Ok(()) };
            let file = plan.read(&path)?;
            let parsed = syntax::parse(file.text(), syntax::Dialect::of(&path));
            match make(&parsed).filter(|_| !parsed.has_errors()) {
                Some(edits) if edits.iter().all(|edit| edit.text.is_empty()) => {}
                Some(edits) => plan.edit(&path, &file, &edits)?,
                None => left_alone.push(path),
            }
            Ok(())
        };
        edit(controller.path.clone(), &|file| in_controller(file, &fields))?;
        for (view, variable) in [("index", &records), ("show", &record), ("_form", &record)] {
            edit(now.snapshot.view(&controller.name, view), &|file| in_view(file, &fields, variable))?;
        }
    }
    // The new markup calls helpers that an app from an earlier release lacks.
    if written(plan).any(|path| path.starts_with(&now.config.views)) {
        Part::ALL.into_iter().try_for_each(|part| part.plan(plan, now))?;
    }
    if !left_alone.is_empty() {
        plan.note(format!("No safe place for a new field was found in {}.", left_alone.join(", ")));
    }
    Ok(())
}

fn in_view(file: &File, fields: &[Field], variable: &str) -> Option<Vec<TextEdit>> {
    let text = file.text();
    let is_usable = |marker: &Span| {
        let start = marker.start as usize;
        text[line_start(text, start)..start].trim().is_empty() && file.node_at(start).is_inside_tag("output")
    };
    let marked = |section: Section| {
        let mut markers = file.comments().iter().filter(|comment| comment.of(text) == section.marker());
        markers.next().filter(|marker| is_usable(marker) && markers.next().is_none())
    };
    let has_variable = file.root().descendants().any(|node| node.is_identifier(variable));
    let is_mentioned = |field: &Field| {
        file.root().descendants().any(|node| {
            node.path().is_some_and(|path| path.join(".").eq_ignore_ascii_case(&format!("{variable}.{}", field.name)))
        })
    };
    let is_table_whole = marked(Section::Headings).is_some() == marked(Section::Cells).is_some();
    let edit = |section: Section| {
        let start = marked(section)?.start as usize;
        let markup = indented(&section.markup(fields, variable), indentation(text, start));
        Some(TextEdit::insert(line_start(text, start), markup))
    };
    let edits: Vec<_> = Section::ALL.into_iter().filter_map(edit).collect();
    (has_variable && is_table_whole && !edits.is_empty() && !fields.iter().any(is_mentioned)).then_some(edits)
}

fn in_controller(file: &File, fields: &[Field]) -> Option<Vec<TextEdit>> {
    let (present, described) = (file.function("present"), file.function("fields"));
    if fields.iter().any(|field| field.links.is_some()) {
        // Only saveChecked() stores links, and only forms send them.
        described?;
        if present.is_some() {
            return Some(Vec::new());
        }
    }
    let list = file.function("submitted")?.calls().find(|call| call.is_named("ListToArray"))?.positional(0)?;
    let list = list.as_str().filter(|list| list.is_literal())?;
    let added = values::permitted(fields);
    let comma = if list.raw_content().is_empty() || added.is_empty() { "" } else { "," };
    let mut edits = vec![TextEdit::insert(list.content_span().end as usize, format!("{comma}{added}"))];

    let conversions = values::conversions(fields, present.is_some() && described.is_none());
    edits.push(model_config::appended(file, "submitted", &conversions)?);
    let is_exact = file.calls().any(|call| call.is_named("exactJson"));
    for (function, entries) in [(present, values::presented(fields, is_exact)), (described, values::described(fields))]
    {
        if let Some(function) = function.filter(|_| !entries.is_empty()) {
            let object = function.descendants().find(|node: &Node| node.kind() == Kind::Struct)?;
            edits.push(with_entries(file, object, &entries));
        }
    }
    Some(edits)
}

fn with_entries(file: &File, object: Node, entries: &[String]) -> TextEdit {
    let Some(last) = object.entries().last().map(|last| last.span()) else {
        let indent = indentation(file.text(), object.span().start as usize);
        return TextEdit {
            range: object.span().range(),
            text: values::ordered(entries).replace('\n', &format!("\n{indent}")),
        };
    };
    let indent = indentation(file.text(), last.start as usize);
    TextEdit::insert(last.end as usize, entries.iter().map(|entry| format!(",\n{indent}{entry}")).collect::<String>())
}
