//! Edits the entry in TOML. The library only finds places, because printing its tree would change line ends.

use std::ops::Range;

use project::text::{TextEdit, line_start};
use serde_json::Value;
use toml_edit::Item;

use super::entry::{Document, Flaw, NAME};

pub struct Toml<'a> {
    text: &'a str,
    section: &'static str,
    tree: toml_edit::Document<&'a str>,
}

impl<'a> Toml<'a> {
    pub fn parse(text: &'a str, section: &'static str) -> Result<Self, Flaw> {
        let start = |span: Option<Range<usize>>| span.map_or(0, |span| span.start);
        let tree = toml_edit::Document::parse(text)
            .map_err(|error| Flaw { offset: start(error.span()), reason: error.message().into() })?;
        match tree.get(section).filter(|servers| !servers.is_table()) {
            Some(other) => {
                Err(Flaw { offset: start(other.span()), reason: format!("`{section}` is not a [table] of its own") })
            }
            None => Ok(Self { text, section, tree }),
        }
    }

    fn item(&self) -> Option<&Item> {
        self.tree.get(self.section)?.get(NAME)
    }

    /// The whole lines of `item`, which may be spread over dotted keys and several tables.
    fn lines_of(&self, item: &Item) -> Vec<Range<usize>> {
        let end_of_line = |offset: usize| self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at + 1);
        let Item::Table(table) = item else {
            return item.span().map(|at| line_start(self.text, at.start)..end_of_line(at.end)).into_iter().collect();
        };
        let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()).map(|header| {
            let start = line_start(self.text, header.start);
            // The blank line above goes with it.
            let blank = ["\n\r\n", "\n\n"].into_iter().find(|blank| self.text[..start].ends_with(blank));
            start - blank.map_or(0, |blank| blank.len() - 1)..end_of_line(header.start)
        });
        header.into_iter().chain(table.iter().flat_map(|(_, item)| self.lines_of(item))).collect()
    }
}

impl Document for Toml<'_> {
    fn entry(&self) -> Option<Value> {
        let entries = self.item()?.as_table_like().into_iter().flat_map(|table| table.iter());
        let value = |item: &Item| match item.as_array() {
            Some(words) => words.iter().filter_map(toml_edit::Value::as_str).collect(),
            None => item.as_bool().map_or_else(|| item.as_str().into(), Value::from),
        };
        Some(entries.map(|(key, item)| (key, value(item))).collect())
    }

    fn entry_offset(&self) -> usize {
        let start = self.item().and_then(|entry| Some(self.lines_of(entry).first()?.start)).unwrap_or_default();
        self.text.len() - self.text[start..].trim_start().len()
    }

    fn put(&self, entry: &Value) -> Vec<TextEdit> {
        let gap = match self.text {
            _ if self.text.is_empty() || self.holds_nothing_else() => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let mut table = format!("{gap}[{}.{NAME}]\n", self.section);
        for (key, value) in entry.as_object().into_iter().flatten() {
            let value: toml_edit::Value = match value {
                Value::Array(words) => words.iter().filter_map(Value::as_str).collect(),
                word => word.as_str().unwrap_or_default().into(),
            };
            table += &format!("{key} = {value}\n");
        }
        [self.remove(), vec![TextEdit::insert(self.text.len(), table)]].concat()
    }

    fn set_program(&self, program: &str) -> Vec<TextEdit> {
        let old = self.item().and_then(|entry| entry.get("command")?.span());
        old.map(|range| TextEdit { range, text: toml_edit::Value::from(program).to_string() }).into_iter().collect()
    }

    fn remove(&self) -> Vec<TextEdit> {
        let lines = self.item().into_iter().flat_map(|entry| self.lines_of(entry));
        lines.map(|range| TextEdit { range, text: String::new() }).collect()
    }

    fn holds_nothing_else(&self) -> bool {
        let own = self.remove();
        self.text
            .char_indices()
            .all(|(at, letter)| letter.is_whitespace() || own.iter().any(|cut| cut.range.contains(&at)))
    }
}

#[cfg(test)]
mod tests {
    use project::text::TextFile;
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    fn edited(text: &str, edit: impl Fn(&Toml) -> Vec<TextEdit>) -> String {
        String::from_utf8(TextFile::new(text.into()).edited(&edit(&Toml::parse(text, "s").unwrap()))).unwrap()
    }

    #[test]
    fn removes_the_entry_however_it_is_spelt() {
        for entry in [
            "wheels = { command = 'a' }\n",
            "wheels.command = 'a'\nwheels.env.KEY = 'b'\n",
            "\n[s.wheels] # ours\nargs = [\n  'a',\n]\n\n[s.\"wheels\".env]\nKEY = 'b'\n",
        ] {
            let around = |entry| format!("[s]\nfirst = {{}}\n{entry}\n# Kept.\n[s.last]\n");
            assert_eq!(edited(&around(entry), |toml| toml.remove()), around(""));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

        #[test]
        fn adding_and_removing_gives_back_the_same_bytes(
            lines in prop::sample::subsequence(&["", "# é", "model = 'x'", "", "[s.other]", "a = 1 # b", ""][..], 0..7),
            line_end in "\r?\n",
            program in "\\PC{1,12}",
        ) {
            let text: String = ["# Top"].iter().chain(&lines).map(|line| [*line, &line_end].concat()).collect();
            let entry = json!({ "command": program, "args": ["mcp"] });
            let added = edited(&text, |toml| toml.put(&entry));
            prop_assert_eq!(Toml::parse(&added, "s").unwrap().entry(), Some(entry));
            prop_assert_eq!(edited(&added, |toml| toml.remove()), text);
        }
    }
}
