//! Ranks entries for a few words: rare words count most, and a word in a name more than one in prose.

use std::collections::HashMap;

use crate::Entry;

const NAME: f32 = 6.0;
const KEYWORD: f32 = 2.5;
const DESCRIPTION: f32 = 2.0;
const PARAMETER: f32 = 1.2;
const PARAMETER_DESCRIPTION: f32 = 0.4;

const FILLERS: &[&str] = &[
    "a", "an", "and", "cfml", "do", "doe", "for", "from", "how", "i", "in", "into", "is", "it", "luce", "of", "on",
    "or", "the", "to", "what", "with",
];

pub struct Index {
    documents: Vec<Document>,
}

struct Document {
    name: String,
    name_words: Vec<String>,
    weights: HashMap<String, f32>,
    is_deprecated: bool,
}

impl Index {
    pub fn of(entries: &[Entry]) -> Self {
        Self { documents: entries.iter().copied().map(Document::of).collect() }
    }

    /// Positions in the entries, best first.
    pub fn rank(&self, query: &str) -> Vec<usize> {
        let mut terms = with_parts(query);
        terms.sort();
        terms.dedup();
        let telling = |term: &&String| !FILLERS.contains(&term.as_str());
        let searched: Vec<_> = terms.iter().filter(telling).collect();
        let mut totals = vec![(0.0, 0.0); self.documents.len()];
        for term in &searched {
            let weights: Vec<_> = self.documents.iter().map(|document| document.weight(term)).collect();
            let holders = weights.iter().filter(|&&weight| weight > 0.0).count();
            let rarity = (1.0 + self.documents.len() as f32 / holders.max(1) as f32).ln();
            for ((score, matched), weight) in totals.iter_mut().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                *score += weight * rarity;
                *matched += 1.0;
            }
        }
        let scored = self.documents.iter().zip(totals).map(|(document, (score, matched))| {
            let named = document.name_words.iter().filter(|word| terms.contains(word)).count();
            // `arraySort` answers "sort array" better than a longer name with the same two words.
            let name_share = named as f32 / document.name_words.len().max(1) as f32;
            score * matched * (1.0 + name_share) * if document.is_deprecated { 0.5 } else { 1.0 }
        });
        let mut ranked: Vec<_> = scored.enumerate().filter(|(_, score)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.into_iter().map(|(position, _)| position).collect()
    }
}

impl Document {
    fn of(entry: Entry) -> Self {
        let (name, keywords, parameters): (_, _, Vec<_>) = match entry {
            Entry::Function(function) => (
                function.spelling().to_owned(),
                function.keywords.join(" ") + " function",
                function.arguments.iter().map(|argument| (&*argument.name, &argument.facts.description)).collect(),
            ),
            Entry::Tag(tag) => (
                tag.name(),
                format!("tag cf{}", tag.name()),
                tag.attributes
                    .iter()
                    .map(|(key, attribute)| (attribute.spelling(key), &attribute.description))
                    .collect(),
            ),
        };
        let mut weights = HashMap::new();
        let mut add = |weight: f32, mut field: Vec<String>| {
            field.sort();
            field.dedup();
            field.into_iter().for_each(|word| *weights.entry(word).or_default() += weight);
        };
        add(NAME, with_parts(&name));
        add(KEYWORD, words(&keywords));
        let description = entry.description().unwrap_or_default();
        add(DESCRIPTION, [words(description), words(&description.replace('-', ""))].concat());
        add(PARAMETER, parameters.iter().flat_map(|(name, _)| with_parts(name)).collect());
        add(
            PARAMETER_DESCRIPTION,
            parameters.iter().flat_map(|(_, text)| words(text.as_deref().unwrap_or(""))).collect(),
        );
        Self { name: name.to_lowercase(), name_words: words(&name), weights, is_deprecated: entry.is_deprecated() }
    }

    fn weight(&self, term: &str) -> f32 {
        // A tag's name shows no word breaks, as in `httpparam`.
        let is_inside_name = term.len() > 3 && self.name.contains(term);
        self.weights.get(term).copied().unwrap_or(0.0).max(if is_inside_name { NAME / 2.0 } else { 0.0 })
    }
}

/// Each name both whole and split.
fn with_parts(text: &str) -> Vec<String> {
    [words(text), words(&text.to_lowercase())].concat()
}

/// Lower-case stems, with names split at their capitals: `encodeForHTMLAttribute` has four.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for token in text.split(|letter: char| !letter.is_alphanumeric()) {
        let letters: Vec<char> = token.chars().collect();
        let mut word = String::new();
        for (at, letter) in letters.iter().enumerate() {
            let after_lower = at > 0 && !letters[at - 1].is_uppercase();
            let before_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && (after_lower || before_lower) && !word.is_empty() {
                words.push(stem(&std::mem::take(&mut word)));
            }
            word.extend(letter.to_lowercase());
        }
        words.extend((!word.is_empty()).then(|| stem(&word)));
    }
    words
}

/// Enough to make `sorts`, `sorted` and `sorting` meet, and `queries` and `query`.
fn stem(word: &str) -> String {
    let without = |word: &'_ str, ending: &str| word.strip_suffix(ending).filter(|stem| stem.len() > 2).map(str::len);
    if let Some(length) = without(word, "ies") {
        return format!("{}y", &word[..length]);
    }
    let mut word = word;
    for ending in ["s", "ing", "ed", "e"] {
        if !word.ends_with("ss") && word != "string" {
            word = &word[..without(word, ending).unwrap_or(word.len())];
        }
    }
    word.into()
}
