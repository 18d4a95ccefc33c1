//! Finds the functions and settings that a few plain words are about.

use project::search::{Document, Index, Synonyms};
use wheels::{Api, ApiFunction, ApiSetting};

const MOST_FUNCTIONS: usize = 12;
const MOST_SETTINGS: usize = 5;

const CATEGORY: f32 = 1.5;
const HEADLINE: f32 = 3.0;
const DESCRIPTION: f32 = 1.0;
const PARAMETER: f32 = 1.5;
const PARAMETER_DESCRIPTION: f32 = 0.5;

/// What people call a thing, and the words that Wheels has for it.
#[rustfmt::skip]
pub const SYNONYMS: Synonyms = &[
    ("paginate paging pages pager", "pagination page"),
    ("mail mailer", "email"),
    ("unique duplicate", "uniqueness"),
    ("required mandatory blank", "presence"),
    ("validation validator", "validates validate"),
    ("number numeric integer", "numericality"),
    ("regex pattern", "format"),
    ("remove destroy", "delete drop"),
    ("insert", "create"),
    ("fetch load select lookup query search", "find"),
    ("id", "key"),
    ("dropdown", "select"),
    ("checkbox", "check box"),
    ("textarea", "text area"),
    ("input", "field"),
    ("upload", "file"),
    ("download", "send file"),
    ("csrf xsrf", "forgery authenticity"),
    ("protection", "protects"),
    ("eager join preload", "include"),
    ("relation relationship", "association"),
    ("sort", "order"),
    ("json xml api", "provides with"),
    ("anchor hyperlink", "link"),
    ("hook", "callback"),
    ("notice notification", "flash"),
    ("dirty modified", "changed"),
    ("total", "sum count"),
    ("mean", "average"),
    ("css", "style sheet"),
    ("js script", "java script"),
    ("img picture", "image"),
    ("shorten", "truncate"),
    ("whitelist permit mass", "accessible protected"),
    ("endpoint", "route"),
    ("crud rest restful", "resources"),
];

pub fn functions<'a>(api: &'a Api, query: &str) -> Vec<&'a ApiFunction> {
    let ranked = Index::new(api.functions.iter().map(document)).rank(query, SYNONYMS);
    let mut found = Vec::<&ApiFunction>::new();
    for function in ranked.into_iter().map(|position| &api.functions[position]) {
        if found.len() < MOST_FUNCTIONS && found.iter().all(|other| other.name != function.name) {
            found.push(function);
        }
    }
    found
}

/// A setting has nothing but its name, so that must have most of the words.
pub fn settings<'a>(api: &'a Api, query: &str) -> Vec<&'a ApiSetting> {
    let index = Index::new(api.settings.iter().map(|setting| Document::named(&setting.name)));
    let fitting = index.rank(query, SYNONYMS).into_iter().filter(|&it| index.share_matched(it, query, SYNONYMS) > 0.5);
    fitting.take(MOST_SETTINGS).map(|position| &api.settings[position]).collect()
}

fn document(function: &ApiFunction) -> Document {
    let mut document = Document::named(&function.name);
    document.add_prose(CATEGORY, [&*function.section, &function.category, &format!("{:?}", function.scope)]);
    document.add_prose(HEADLINE, function.doc.split_inclusive(['.', '\n']).next());
    document.add_prose(DESCRIPTION, [&*function.doc]);
    document.add_names(PARAMETER, function.parameters.iter().map(|parameter| &*parameter.name));
    document.add_prose(PARAMETER_DESCRIPTION, function.parameters.iter().map(|parameter| &*parameter.doc));
    // Wheels gives a section to the functions that it means apps to call.
    document.is_minor = function.section.is_empty();
    document
}

#[test]
fn plain_words_find_a_function_by_its_signature_alone() {
    let api = Api::embedded(4);
    for (query, name) in [
        ("how do I send an email", "sendEmail"),
        ("validate unique", "validatesUniquenessOf"),
        ("csrf protection", "protectsFromForgery"),
        ("paging links", "paginationLinks"),
        ("find by id", "findByKey"),
    ] {
        let names: Vec<_> = functions(&api, query).iter().take(3).map(|function| &*function.name).collect();
        assert!(names.contains(&name), "{query}: {names:?}");
    }
}
