//! The words by which a function or a tag is found.

use project::search::Document;

use crate::Entry;

const KEYWORD: f32 = 2.5;
const DESCRIPTION: f32 = 2.0;
const PARAMETER: f32 = 1.2;
const PARAMETER_DESCRIPTION: f32 = 0.4;

pub fn document(entry: Entry) -> Document {
    let (name, keywords, parameters): (_, _, Vec<_>) = match entry {
        Entry::Function(function) => (
            function.spelling().to_owned(),
            function.keywords.join(" ") + " function",
            function.arguments.iter().map(|argument| (&*argument.name, &argument.facts.description)).collect(),
        ),
        Entry::Tag(tag) => (
            tag.name(),
            format!("tag cf{}", tag.name()),
            tag.attributes.iter().map(|(key, attribute)| (attribute.spelling(key), &attribute.description)).collect(),
        ),
    };
    let description = entry.description().unwrap_or_default();
    let mut document = Document::named(&name);
    document.add_prose(KEYWORD, [&*keywords]);
    document.add_prose(DESCRIPTION, [description, &description.replace('-', "")]);
    document.add_names(PARAMETER, parameters.iter().map(|(name, _)| *name));
    document.add_prose(PARAMETER_DESCRIPTION, parameters.iter().filter_map(|(_, text)| text.as_deref()));
    document.is_minor = entry.is_deprecated();
    document
}
