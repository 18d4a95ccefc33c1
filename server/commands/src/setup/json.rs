//! Edits the entry in JSON, which may have comments and trailing commas.

use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions,
    ast::{Object, ObjectProp, Value as Node},
    common::Ranged,
    tokens::{Token, TokenAndRange},
};
use project::text::{TextEdit, indentation};
use serde_json::{Value, json};

use super::entry::{Document, Flaw, NAME};

pub struct Json<'a> {
    text: &'a str,
    section: &'static str,
    /// `None` for a file of nothing but white space and comments.
    root: Option<Object<'a>>,
    /// With the comments.
    tokens: Vec<TokenAndRange<'a>>,
}

/// No client reads the rest of JSON5.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl<'a> Json<'a> {
    pub fn parse(text: &'a str, section: &'static str) -> Result<Self, Flaw> {
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &JSONC)
            .map_err(|error| Flaw { offset: error.range().start, reason: error.kind().to_string() })?;
        let no_object = |node: &Node, what| Flaw { offset: node.start(), reason: format!("{what} is not an object") };
        let root = match parsed.value {
            Some(Node::Object(root)) => Some(root),
            Some(other) => return Err(no_object(&other, "The top level".to_string())),
            None => None,
        };
        match root.as_ref().and_then(|root| last(root, section)).map(|servers| &servers.value) {
            None | Some(Node::Object(_)) => Ok(Self { text, section, root, tokens: parsed.tokens.unwrap_or_default() }),
            Some(other) => Err(no_object(other, format!("`{section}`"))),
        }
    }

    pub fn first_comment(&self) -> Option<usize> {
        self.tokens.iter().find(|token| is_comment(token)).map(|token| token.range.start)
    }

    pub fn first_trailing_comma(&self) -> Option<usize> {
        let code: Vec<_> = self.code().collect();
        let closes = |token: &Token| matches!(token, Token::CloseBrace | Token::CloseBracket);
        let pair = code.windows(2).find(|pair| pair[0].token == Token::Comma && closes(&pair[1].token))?;
        Some(pair[0].range.start)
    }

    fn code(&self) -> impl DoubleEndedIterator<Item = &TokenAndRange<'a>> {
        self.tokens.iter().filter(|token| !is_comment(token))
    }

    fn servers(&self) -> Option<&Object<'a>> {
        last(self.root.as_ref()?, self.section)?.value.as_object()
    }

    fn property(&self) -> Option<&ObjectProp<'a>> {
        last(self.servers()?, NAME)
    }

    fn comma_after(&self, property: &ObjectProp) -> Option<usize> {
        let next = self.code().find(|token| token.range.start >= property.end())?;
        (next.token == Token::Comma).then_some(next.range.start)
    }

    fn comma_before(&self, property: &ObjectProp) -> Option<usize> {
        let previous = self.code().rfind(|token| token.range.end <= property.start())?;
        (previous.token == Token::Comma).then_some(previous.range.start)
    }

    /// One level of indentation, or `None` for a file on one line.
    fn indent_unit(&self) -> Option<&str> {
        match self.root.as_ref().and_then(|root| Some((root, root.properties.first()?))) {
            Some((root, _)) if !has_line_end(root.text(self.text)) => None,
            Some((_, first)) => Some(indentation(self.text, first.start())),
            None => Some("  "),
        }
    }

    fn append(&self, object: &Object, name: &str, value: &Value) -> Vec<TextEdit> {
        let last = object.properties.last();
        let is_on_one_line = !has_line_end(object.text(self.text));
        let unit = self.indent_unit().filter(|_| last.is_none() || !is_on_one_line);
        let outer = indentation(self.text, object.start());
        let indent = match last {
            Some(last) => indentation(self.text, last.start()).into(),
            None => format!("{outer}{}", unit.unwrap_or_default()),
        };
        let opening = if unit.is_some() { format!("\n{indent}") } else { " ".repeat(usize::from(last.is_some())) };
        let mut added = format!("{opening}{}: {}", json!(name), render(value, &indent, unit));

        let mut edits = Vec::new();
        match last {
            Some(last) if self.comma_after(last).is_some() => added.push(','),
            Some(last) => edits.push(TextEdit::insert(last.end(), ",")),
            None if is_on_one_line && unit.is_some() => added += &format!("\n{outer}"),
            None => {}
        }
        // After any comments, so that each stays with what it describes.
        edits.push(TextEdit::insert(self.text[..object.end() - 1].trim_end().len(), added));
        edits
    }

    fn cut(&self, property: &ObjectProp) -> Vec<TextEdit> {
        let after = self.comma_after(property);
        let end = if after == Some(property.end()) { property.end() + 1 } else { property.end() };
        let start = self.text[..property.start()].trim_end().len();
        let rest_of_line = self.text[end..].split(['\r', '\n']).next().unwrap_or_default();
        // Joined to the line before, what follows could end up inside a comment.
        let keeps_its_line = has_line_end(&self.text[start..property.start()]) && !rest_of_line.trim().is_empty();
        let own = if keeps_its_line { property.start() } else { start }..end;
        let comma = after.or_else(|| self.comma_before(property)).filter(|comma| !own.contains(comma));
        let ranges = comma.map(|comma| comma..comma + 1).into_iter().chain([own]);
        ranges.map(|range| TextEdit { range, text: String::new() }).collect()
    }

    /// Whether the entry is all that `servers` holds.
    fn is_alone_in(&self, servers: &Object) -> bool {
        let inside = servers.start()..servers.end();
        let has_comment = self.tokens.iter().any(|token| is_comment(token) && inside.contains(&token.range.start));
        servers.properties.len() == 1 && !has_comment
    }
}

impl Document for Json<'_> {
    fn entry(&self) -> Option<Value> {
        Some(jsonc_parser::parse_to_serde_value(self.property()?.value.text(self.text), &JSONC).unwrap_or_default())
    }

    fn entry_offset(&self) -> usize {
        self.property().map_or(0, |entry| entry.start())
    }

    fn put(&self, entry: &Value) -> Vec<TextEdit> {
        match (&self.root, self.servers(), self.property()) {
            (_, _, Some(property)) => {
                let text = render(entry, indentation(self.text, property.start()), self.indent_unit());
                vec![TextEdit { range: property.value.start()..property.value.end(), text }]
            }
            (_, Some(servers), None) => self.append(servers, NAME, entry),
            (Some(root), None, None) => self.append(root, self.section, &json!({ NAME: entry })),
            (None, ..) => {
                let gap = if self.text.is_empty() || self.text.ends_with(['\r', '\n']) { "" } else { "\n" };
                let whole = render(&json!({ self.section: { NAME: entry } }), "", self.indent_unit());
                vec![TextEdit::insert(self.text.len(), format!("{gap}{whole}\n"))]
            }
        }
    }

    fn set_program(&self, program: &str) -> Vec<TextEdit> {
        let command = self.property().and_then(|entry| last(entry.value.as_object()?, "command"));
        let old = command.and_then(|command| match &command.value {
            Node::Array(words) => words.elements.first(),
            word => Some(word),
        });
        old.map(|old| TextEdit { range: old.start()..old.end(), text: json!(program).to_string() })
            .into_iter()
            .collect()
    }

    fn remove(&self) -> Vec<TextEdit> {
        let section = self.root.as_ref().and_then(|root| last(root, self.section));
        let emptied = section.filter(|_| self.servers().is_some_and(|servers| self.is_alone_in(servers)));
        self.property().map(|entry| self.cut(emptied.unwrap_or(entry))).unwrap_or_default()
    }

    fn holds_nothing_else(&self) -> bool {
        let mut keys = self.root.iter().flat_map(|root| &root.properties).map(|property| property.name.as_str());
        keys.all(|key| key == self.section || key == "$schema")
            && self.first_comment().is_none()
            && self.servers().is_some_and(|servers| self.is_alone_in(servers))
    }
}

/// Of repeated keys, clients take the last.
fn last<'a, 'b>(object: &'b Object<'a>, name: &str) -> Option<&'b ObjectProp<'a>> {
    object.properties.iter().rfind(|property| property.name.as_str() == name)
}

fn is_comment(token: &TokenAndRange) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn has_line_end(text: &str) -> bool {
    text.contains(['\r', '\n'])
}

/// Lists stay on one line, as people write commands. Without a `unit` of indentation, everything does.
fn render(value: &Value, indent: &str, unit: Option<&str>) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            let inner = format!("{indent}{}", unit.unwrap_or_default());
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}: {}", json!(key), render(value, &inner, unit))).collect();
            match unit {
                Some(_) => format!("{{\n{inner}{}\n{indent}}}", entries.join(&format!(",\n{inner}"))),
                None => format!("{{{}}}", entries.join(", ")),
            }
        }
        scalar => scalar.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use project::text::TextFile;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn edited(text: &str, edit: impl Fn(&Json) -> Vec<TextEdit>) -> String {
        String::from_utf8(TextFile::new(text.into()).edited(&edit(&Json::parse(text, "mcp").unwrap()))).unwrap()
    }

    fn value(text: &str) -> Value {
        jsonc_parser::parse_to_serde_value(text, &JSONC).unwrap()
    }

    /// `tokens` with any white space and comments between them.
    fn spaced(tokens: &'static str) -> impl Strategy<Value = String> {
        let gap =
            prop::sample::select(&["", "", " ", "\n", "\n\t", "\r\n  ", " // é, }\n", "/* , */", "\n// a\n "][..]);
        let tokens = tokens.split(' ');
        prop::collection::vec(gap, tokens.clone().count())
            .prop_map(move |gaps| tokens.clone().zip(gaps).map(|(token, gap)| [token, gap].concat()).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn adding_and_removing_loses_nothing(
            text in prop_oneof![
                spaced(r#"{ "mcp" : { "a" : [ ] } }"#),
                spaced(r#"{ "mcp" : { "a" : 1 , } , "z" : 2 }"#),
                spaced(r#"{ "z" : "}" , }"#),
            ],
            program in "\\PC{1,12}",
        ) {
            let entry = json!({ "command": [program, "mcp"] });
            let added = edited(&text, |json| json.put(&entry));
            let mut expected = value(&text);
            expected["mcp"][NAME] = entry;
            prop_assert_eq!(value(&added), expected);
            let removed = edited(&added, |json| json.remove());
            // Where the brace shares the entry's line, that line stays.
            prop_assert_eq!(removed.replace(char::is_whitespace, ""), text.replace(char::is_whitespace, ""));
            prop_assert_eq!(value(&removed), value(&text));
        }

        #[test]
        fn removing_keeps_the_neighbours_and_their_comments(
            text in prop_oneof![
                spaced(r#"{ "mcp" : { "wheels":1 , "a" : 1 } }"#),
                spaced(r#"{ "mcp" : { "a" : 1 , "wheels":1 } }"#),
            ],
        ) {
            let removed = edited(&text, |json| json.remove());
            prop_assert_eq!(value(&removed), json!({ "mcp": { "a": 1 } }));
            prop_assert_eq!(removed.matches('/').count(), text.matches('/').count());
        }
    }
}
