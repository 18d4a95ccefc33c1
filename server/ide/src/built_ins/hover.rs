use lucee::Entry;
use syntax::{File, Kind};

use super::{BuiltIns, label, markdown, signature, tag_name_at};
use crate::hover::Hover;

impl BuiltIns<'_> {
    pub fn hover(self, file: &File, offset: usize) -> Option<Hover> {
        // `<cfset>`, `<cfif>` and closing tags have no node of their own.
        if let Some(span) = tag_name_at(file, offset) {
            let name = span.of(file.text()).to_ascii_lowercase();
            return Some(Hover { span, markdown: describe(Entry::Tag(self.0.tag(name.strip_prefix("cf")?)?)) });
        }
        let node = file.node_at(offset);
        let span = Some(node.name_span()).filter(|span| !span.is_empty() && span.touches(offset))?;
        let markdown = match node.kind() {
            Kind::Pair => {
                let (name, parameter) = self.parameter(node)?;
                let values: Vec<_> = parameter.values().map(|value| format!("`{value}`")).collect();
                let values = if values.is_empty() { String::new() } else { format!("Values: {}", values.join(", ")) };
                paragraphs([
                    format!("`{}`", label(name, parameter)),
                    markdown(parameter.description.as_deref()),
                    values,
                ])
            }
            // Their names are the user's own.
            Kind::Component | Kind::Function | Kind::Parameter | Kind::Property => return None,
            _ => describe(self.entry(node)?),
        };
        Some(Hover { span, markdown })
    }
}

fn describe(entry: Entry) -> String {
    let usage = match entry {
        Entry::Function(function) => format!("{} function {}", function.return_type, signature::of(entry).label()),
        Entry::Tag(tag) => tag.usage(),
    };
    paragraphs([
        format!("```cfml\n{usage}\n```"),
        if entry.is_deprecated() { "**Deprecated.**" } else { "" }.into(),
        markdown(entry.description()),
        format!("[Lucee's manual]({})", entry.url()),
    ])
}

fn paragraphs(all: impl IntoIterator<Item = String>) -> String {
    all.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n")
}
