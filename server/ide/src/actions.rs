//! The commands that a place in a file offers, as code actions and as lenses.

use project::{Folder, MigrationFile, inflect::capitalize};
use syntax::{Call, File, Kind, Node, Pair, Span};
use wheels::{
    Intent, Snapshot, Subject,
    specs::{self, SpecItem, SpecKind},
};

/// The most specific first. The selection counts as its whole lines.
pub fn code_actions(snapshot: &Snapshot, path: &str, file: &File, selection: Span) -> Vec<Intent> {
    let line = |offset: u32| file.lines().line(offset as usize) + 1;
    let (first, last) = (line(selection.start), line(selection.end));
    let selected = file.calls().filter(|call| line(call.span().start) <= last && first <= line(call.span().end));
    let mut intents: Vec<_> = selected.filter_map(|call| missing_model(snapshot, call)).collect();
    intents.dedup();

    let around =
        spec_items(snapshot, path, file).into_iter().filter(|item| (item.line..=item.last_line).contains(&first));
    intents.extend(around.rev().map(|item| run_item(path, item)));
    intents.extend(for_whole_file(snapshot, path));
    intents
}

pub fn lenses(snapshot: &Snapshot, path: &str, file: &File) -> Vec<(Span, Intent)> {
    let start = file.component().map_or(0, |component| component.span().start as usize);
    let on_component = for_whole_file(snapshot, path).into_iter().map(|intent| (Span::new(start, start), intent));
    let on_items = spec_items(snapshot, path, file).into_iter().map(|item| (item.name_span, run_item(path, item)));
    on_component.chain(on_items).collect()
}

fn spec_items(snapshot: &Snapshot, path: &str, file: &File) -> Vec<SpecItem> {
    if specs::is_spec_file(snapshot, path) { specs::items(file) } else { Vec::new() }
}

fn run_item(path: &str, item: SpecItem) -> Intent {
    let (path, line, title) = (path.into(), item.line, item.title);
    match item.kind {
        SpecKind::Suite => Intent::RunSuite { path, line, title },
        SpecKind::Case => Intent::RunCase { path, line, title },
    }
}

fn for_whole_file(snapshot: &Snapshot, path: &str) -> Vec<Intent> {
    if specs::is_spec_file(snapshot, path) {
        return vec![Intent::RunSpecFile { path: path.into() }];
    }
    if component_name(snapshot, Folder::Migrations, path).is_some() && MigrationFile::from_path(path).is_some() {
        return vec![Intent::MigrateToLatest];
    }
    let subjects =
        [(Subject::Model, Folder::Models, "Model"), (Subject::Controller, Folder::Controllers, "Controller")];
    let spec_intent = |(subject, folder, base): (Subject, Folder, &str)| {
        let name = component_name(snapshot, folder, path).filter(|name| !name.eq_ignore_ascii_case(base))?;
        Some(match specs::existing_for(snapshot, subject, name) {
            Some(path) => Intent::RunSpecFile { path },
            None => Intent::GenerateSpec { subject, name: name.into() },
        })
    };
    subjects.into_iter().filter_map(spec_intent).collect()
}

/// `admin/Posts` for `app/controllers/admin/Posts.cfc`.
fn component_name<'a>(snapshot: &Snapshot, folder: Folder, path: &'a str) -> Option<&'a str> {
    let (name, extension) = path.strip_prefix(snapshot.app().folder(folder))?.strip_prefix('/')?.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("cfc").then_some(name)
}

fn missing_model(snapshot: &Snapshot, call: Call) -> Option<Intent> {
    let on_global =
        call.receiver().and_then(Node::path).is_some_and(|path| path.join(".").eq_ignore_ascii_case("application.wo"));
    let name =
        call.argument("name", 0).filter(|_| call.is_named("model") && (call.is_on_self() || on_global))?.constant()?;
    let path = snapshot.app().path_in(Folder::Models, &format!("{name}.cfc"));
    if !project::is_identifier(&name) || snapshot.find(&path).is_some() {
        return None;
    }
    let built = call.next_in_chain().filter(|next| next.is_named("create") || next.is_named("new"));
    let attributes = built.into_iter().flat_map(given_properties).filter_map(as_attribute).collect();
    Some(Intent::GenerateModel { name: capitalize(&name), attributes })
}

fn given_properties(call: Call<'_>) -> impl Iterator<Item = Pair<'_>> {
    const OPTIONS: [&str; 8] = [
        "properties",
        "argumentCollection",
        "parameterize",
        "reload",
        "validate",
        "transaction",
        "callbacks",
        "allowExplicitTimestamps",
    ];
    const AUTOMATIC: [&str; 4] = ["id", "createdAt", "updatedAt", "deletedAt"];
    let in_struct = call.argument("properties", 0).into_iter().flat_map(Node::entries);
    call.arguments().chain(in_struct).filter(|pair| !OPTIONS.iter().chain(&AUTOMATIC).any(|name| pair.is(name)))
}

fn as_attribute(property: Pair) -> Option<String> {
    let name = property.name().filter(|name| project::is_identifier(name))?;
    let value = property.value();
    let kind = match value.kind() {
        _ if name.ends_with("Id") || name.ends_with("_id") => "integer",
        Kind::Number if value.text().contains('.') => "decimal",
        Kind::Number => "integer",
        Kind::Boolean => "boolean",
        Kind::Call if value.is_named("now") => "datetime",
        _ => "string",
    };
    Some(format!("{name}:{kind}"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn check(path: &str, marked: &str) -> Vec<Intent> {
        let folder = tempfile::tempdir().unwrap();
        for path in ["config/routes.cfm", "app/models/post.cfc", "tests/specs/models/PostSpec.cfc"] {
            fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
            fs::write(folder.path().join(path), "").unwrap();
        }
        let cursor = marked.find("$0").unwrap();
        let file = syntax::parse(&marked.replace("$0", ""), syntax::Dialect::of(path));
        code_actions(&Snapshot::of(project::App::at(folder.path()).unwrap()), path, &file, Span::new(cursor, cursor))
    }

    #[test]
    fn a_missing_model_is_offered_with_the_properties_in_use() {
        let intents = check(
            "app/views/a.cfm",
            "<cfset $0x = Model('tag').create(label='a', weight=1.5, postId=p.id, reload=true)>",
        );
        let attributes = ["label:string", "weight:decimal", "postId:integer"].map(String::from).to_vec();
        assert_eq!(intents, [Intent::GenerateModel { name: "Tag".into(), attributes }]);
    }

    #[test]
    fn other_mentions_of_a_model_offer_nothing() {
        for line in [r#"model("Post")"#, r#"/* model("Tag") */"#, r#"car.model("Tag")"#, r##"model("#name#")"##] {
            assert_eq!(check("app/views/a.cfm", &format!("<cfscript>$0{line};</cfscript>")), [], "{line}");
        }
    }

    #[test]
    fn a_component_offers_to_run_its_spec_or_to_generate_one() {
        let path = "tests/specs/models/PostSpec.cfc".into();
        assert_eq!(check("app/models/Post.cfc", "component {$0}"), [Intent::RunSpecFile { path }]);
        let generate = Intent::GenerateSpec { subject: Subject::Controller, name: "admin/Posts".into() };
        assert_eq!(check("app/controllers/admin/Posts.cfc", "component {$0}"), [generate]);
        assert_eq!(check("app/models/Model.cfc", "component {$0}"), []);
    }
}
