//! Fills templates written with the official CLI's placeholders: `|Name|`, `{{name}}` and the view markers.

use project::{Inflector, text::indentation};

/// Each placeholder as it is written, with its text. A later one replaces an earlier one.
#[derive(Clone)]
pub struct Placeholders(Vec<(&'static str, String)>);

impl Placeholders {
    /// The forms of a model's name, which every template may use.
    pub fn for_name(name: &str, inflector: &Inflector) -> Self {
        let plural = inflector.pluralize(name);
        Self(vec![
            ("|ObjectNameSingular|", name.to_lowercase()),
            ("|ObjectNamePlural|", plural.to_lowercase()),
            ("|ObjectNameSingularC|", name.into()),
            ("|ObjectNamePluralC|", plural.clone()),
            ("|DescriptionComment|", String::new()),
            ("|DisplayProperty|", "id".into()),
            ("{{name}}", name.into()),
            ("{{modelName}}", name.into()),
            ("{{nameSingular}}", name.into()),
            ("{{nameSingularLower}}", name.to_lowercase()),
            ("{{nameSingularUpper}}", name.to_uppercase()),
            ("{{namePluralLower}}", plural.to_lowercase()),
            ("{{namePluralUpper}}", plural.to_uppercase()),
            ("{{namePlural}}", plural),
            ("{{timestamp}}", jiff::Timestamp::now().strftime("%Y-%m-%d %H:%M:%S UTC").to_string()),
        ])
    }

    pub fn with(mut self, placeholder: &'static str, text: impl Into<String>) -> Self {
        self.0.retain(|(known, _)| *known != placeholder);
        self.0.push((placeholder, text.into()));
        self
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|(name, _)| *name)
    }

    /// Text of several lines is indented like its placeholder, and a line that holds only an empty one goes.
    /// The error is an unknown placeholder with its line.
    pub fn fill<'a>(&self, template: &'a str) -> Result<String, (&'a str, usize)> {
        let mut output = String::new();
        for (index, line) in template.lines().enumerate() {
            let filled = self.fill_line(line).map_err(|unknown| (unknown, index + 1))?;
            if line.trim().is_empty() || !filled.trim().is_empty() {
                output.extend([&filled, "\n"]);
            }
        }
        Ok(output)
    }

    fn fill_line<'a>(&self, line: &'a str) -> Result<String, &'a str> {
        let (mut filled, mut at) = (String::new(), 0);
        while let Some(letter) = line[at..].chars().next() {
            if let Some((name, text)) = self.0.iter().find(|(name, _)| line[at..].starts_with(name)) {
                for (index, part) in text.lines().enumerate() {
                    let indent = if part.is_empty() { "" } else { indentation(line, 0) };
                    filled.extend(if index == 0 { ["", "", part] } else { ["\n", indent, part] });
                }
                at += name.len();
            } else if let Some(unknown) = placeholder_at(line, at) {
                return Err(unknown);
            } else {
                filled.push(letter);
                at += letter.len_utf8();
            }
        }
        Ok(filled)
    }
}

/// What has the shape of a placeholder. `a||B||c` and `Yes|No|Maybe` have not.
fn placeholder_at(line: &str, at: usize) -> Option<&str> {
    let (before, rest) = line.split_at(at);
    let (open, close) = [("{{", "}}"), ("|", "|")].into_iter().find(|(open, _)| rest.starts_with(open))?;
    let (word, after) = rest[open.len()..].split_once(close)?;
    let is_code = open == "|"
        && (!word.starts_with(char::is_uppercase)
            || before.ends_with('|')
            || after.starts_with('|')
            || (before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)));
    (project::is_identifier(word) && !is_code).then(|| &rest[..rest.len() - after.len()])
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn values() -> Placeholders {
        Placeholders::for_name("SalesPerson", &Inflector::default())
    }

    #[test]
    fn lines_are_indented_or_dropped() {
        let values = values().with("{{enums}}", "a();\n\nb();").with("{{validations}}", "");
        let filled = values.fill("|ObjectNamePlural|\r\n\r\n  {{validations}}\r\n  {{enums}}");
        assert_eq!(filled.unwrap(), "salespeople\n\n  a();\n\n  b();\n");
    }

    #[test]
    fn only_what_looks_like_a_placeholder_must_be_known() {
        let code = "a||B||c 'Yes|No|Maybe' {{ vue }} x |y| {{}}\n";
        assert_eq!(values().fill(code).unwrap(), code);
        assert_eq!(values().fill("\nnew|ObjectName|\""), Err(("|ObjectName|", 2)));
        assert_eq!(values().fill("{{nmae}}"), Err(("{{nmae}}", 1)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn inserted_text_is_not_read_again(text in r"(\{\{name\}\}|\|Other\||[{}|é$\\1]){0,8}") {
            prop_assert_eq!(values().with("{{enums}}", &text).fill("<{{enums}}>"), Ok(format!("<{text}>\n")));
        }
    }
}
