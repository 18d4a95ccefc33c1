use lucee::Entry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{lookup::filled, lucee_reference};
use crate::{Context, Effect, Error, Output, Result, Style, Surface, Text, Verb, counted};

const SUMMARY_BYTES: usize = 200;

/// Find Lucee's built-in functions and tags by what they do, best match first.
#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// A few words about what it should do. Put them in quotes.
    query: String,
    /// The most matches to list.
    #[serde(default = "default_count")]
    max_results: usize,
}

fn default_count() -> usize {
    10
}

#[derive(Serialize, JsonSchema)]
pub struct Matches {
    #[serde(skip)]
    total: usize,
    results: Vec<Match>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Match {
    kind: &'static str,
    name: String,
    usage: String,
    summary: Option<String>,
    deprecated: bool,
    url: String,
}

impl Verb for Search {
    const NAME: &'static str = "";
    const EFFECT: Effect = Effect::Reads;
    const SURFACES: &'static [Surface] = Surface::ALL;
    const POSITIONALS: &'static [&'static str] = &["query"];
    const SELF_EVIDENT_FIELDS: &'static [&'static str] = &["query", "max_results"];
    const EXAMPLE: &'static [&'static str] = &["sort an array"];
    type Output = Matches;

    fn run(self, _: &Context) -> Result<Matches> {
        let query = filled("query", &self.query, "sort an array")?;
        if self.max_results == 0 {
            return Err(Error::bad_input("`max_results` is 0.", "Ask for 1 or more."));
        }
        let (reference, note) = lucee_reference();
        let found = reference.search(query);
        Ok(Matches {
            total: found.len(),
            results: found.into_iter().take(self.max_results).map(Match::of).collect(),
            note,
        })
    }
}

impl Match {
    fn of(entry: Entry) -> Self {
        let first_sentence = |description: &str| {
            let prose = description.replace("**", "").split_whitespace().collect::<Vec<_>>().join(" ");
            let sentence = prose.split_inclusive(". ").next().unwrap_or_default().trim_end();
            let kept = &sentence[..sentence.floor_char_boundary(SUMMARY_BYTES)];
            format!("{kept}{}", if kept.len() < sentence.len() { "..." } else { "" })
        };
        Self {
            kind: if matches!(entry, Entry::Tag(_)) { "tag" } else { "function" },
            name: entry.title(),
            usage: entry.usage(),
            summary: entry.description().map(first_sentence).filter(|summary| !summary.is_empty()),
            deprecated: entry.is_deprecated(),
            url: entry.url(),
        }
    }
}

impl Output for Matches {
    const TEXT_ONLY: bool = true;
    const HOW_TO_NARROW: &'static str = "Pass a smaller `max_results`.";

    fn summary(&self) -> String {
        match self.total {
            0 => "Nothing matches. Try other words.".into(),
            total => format!(
                "{} of {}. For details, use get_lucee_function or get_lucee_tag.",
                self.results.len(),
                counted(total, "result")
            ),
        }
    }

    fn write(&self, text: &mut Text) {
        for found in &self.results {
            text.span(Style::Strong, &found.usage)
                .line(Style::Warning, if found.deprecated { " (deprecated)" } else { "" });
            found.summary.iter().for_each(|summary| _ = text.line(Style::Plain, format!("  {summary}")));
        }
        text.line(Style::Plain, self.summary());
        self.note.iter().for_each(|note| _ = text.line(Style::Faint, note));
    }
}
