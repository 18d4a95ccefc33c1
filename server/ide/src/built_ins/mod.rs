//! Hover, signature help and completion for Lucee's own functions, tags and attributes.

mod completion;
mod hover;
mod signature;
#[cfg(test)]
mod tests;

use lucee::{Entry, Parameter, Reference};
use syntax::{Kind, Node, Pair, Role};

#[derive(Clone, Copy)]
pub struct BuiltIns<'r>(pub &'r Reference);

impl<'r> BuiltIns<'r> {
    /// The function that a node calls, or the tag that it is, in either syntax.
    fn entry(self, node: Node) -> Option<Entry<'r>> {
        let name = node.name().to_ascii_lowercase();
        let tag = match node.kind() {
            Kind::Call if node.child(Role::Receiver).is_some() => return None,
            Kind::Call => match self.0.function(&name) {
                Some(function) => return Some(Entry::Function(function)),
                None => name.strip_prefix("cf")?,
            },
            Kind::Component => "component",
            Kind::Function => "function",
            Kind::Parameter => "argument",
            Kind::Property => "property",
            _ => node.as_tag().map(|_| name.as_str())?,
        };
        self.0.tag(tag).map(Entry::Tag)
    }

    /// The declaration of a named argument or of an attribute.
    fn parameter(self, pair: Node) -> Option<(&'r str, &'r Parameter)> {
        let declared = parameters(self.entry(pair.parent().filter(|_| pair.kind() == Kind::Pair)?)?);
        let by_name = declared.iter().find(|(name, _)| pair.is_named(name));
        by_name.or_else(|| declared.iter().find(|(name, own)| own.answers_to(name, pair.name()))).copied()
    }
}

/// A function's in their order, and a tag's with the required ones first.
fn parameters(entry: Entry<'_>) -> Vec<(&str, &Parameter)> {
    match entry {
        Entry::Function(function) => function.arguments.iter().map(|own| (own.name.as_str(), &own.facts)).collect(),
        Entry::Tag(tag) => {
            let mut all: Vec<_> = tag.attributes.iter().map(|(key, own)| (own.spelling(key), own)).collect();
            all.sort_by_key(|(_, own)| !own.required);
            all
        }
    }
}

/// The arguments or attributes that are written.
fn given(node: Node<'_>) -> impl Iterator<Item = Pair<'_>> {
    node.arguments().chain(node.attributes())
}

/// `required string name`, or `numeric count=1`.
fn label(name: &str, parameter: &Parameter) -> String {
    let required = if parameter.required { "required " } else { "" };
    let default = parameter.default().map(|default| format!("={default}")).unwrap_or_default();
    format!("{required}{} {name}{default}", parameter.type_name)
}

/// Lucee's prose is Markdown, except that it names tags such as `<cfloop>` outside code, where they would vanish.
fn markdown(description: Option<&str>) -> String {
    let parts = description.unwrap_or_default().split('`').enumerate();
    let parts = parts.map(|(at, part)| if at % 2 == 0 { part.replace('<', "\\<") } else { part.into() });
    parts.collect::<Vec<_>>().join("`")
}

/// The word around `offset` if it follows `<` or `</`, outside comments and strings.
fn tag_name_at(file: &syntax::File, offset: usize) -> Option<syntax::Span> {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (before, after) = file.text().split_at_checked(offset)?;
    let (before, after) = (before.trim_end_matches(is_letter), after.trim_start_matches(is_letter));
    let is_code = !file.comments().iter().any(|comment| comment.range().contains(&offset))
        && !matches!(file.node_at(offset).kind(), Kind::String | Kind::Identifier);
    let is_tag = is_code && (before.ends_with('<') || before.ends_with("</"));
    is_tag.then(|| syntax::Span::new(before.len(), file.text().len() - after.len()))
}
