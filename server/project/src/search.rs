//! Ranks entries for a few words: rare words count most, and a word in a name more than one in prose.

use std::collections::{HashMap, HashSet};

const NAME: f32 = 6.0;
/// A word that stands for the one asked for counts this much of it.
const SYNONYM: f32 = 0.8;

const FILLERS: &[&str] = &[
    "a", "an", "and", "cfml", "do", "doe", "for", "from", "how", "i", "in", "into", "is", "it", "luce", "of", "on",
    "or", "the", "to", "what", "with", "can", "my", "should", "wheel",
];

/// Words that people use, and those that the documents have for them. Each is a list with spaces.
pub type Synonyms = &'static [(&'static str, &'static str)];

pub struct Index {
    documents: Vec<Document>,
}

pub struct Document {
    name: String,
    name_words: Vec<String>,
    weights: HashMap<String, f32>,
    /// It counts half, as what is deprecated does.
    pub is_minor: bool,
}

/// A word of the query, and those that may stand for it.
struct Term {
    word: String,
    synonyms: Vec<String>,
}

impl Term {
    fn all_in(query: &str, synonyms: Synonyms) -> Vec<Self> {
        let mut own = with_parts(query);
        own.sort();
        own.dedup();
        let standing_for = |word: &String| {
            let rows = synonyms.iter().filter(|(asked, _)| words(asked).contains(word));
            rows.flat_map(|(_, written)| words(written)).collect()
        };
        own.into_iter().map(|word| Self { synonyms: standing_for(&word), word }).collect()
    }

    fn is_telling(&self) -> bool {
        !FILLERS.contains(&self.word.as_str())
    }

    fn weight_in(&self, document: &Document) -> f32 {
        self.synonyms.iter().map(|word| document.weight(word) * SYNONYM).fold(document.weight(&self.word), f32::max)
    }
}

impl Index {
    pub fn new(documents: impl IntoIterator<Item = Document>) -> Self {
        Self { documents: documents.into_iter().collect() }
    }

    /// Positions in the documents, best first.
    pub fn rank(&self, query: &str, synonyms: Synonyms) -> Vec<usize> {
        let terms = Term::all_in(query, synonyms);
        let mut totals = vec![(0.0, 0.0); self.documents.len()];
        for term in terms.iter().filter(|term| term.is_telling()) {
            let weights: Vec<_> = self.documents.iter().map(|document| term.weight_in(document)).collect();
            let holders = weights.iter().filter(|&&weight| weight > 0.0).count();
            let rarity = (1.0 + self.documents.len() as f32 / holders.max(1) as f32).ln();
            for ((score, matched), weight) in totals.iter_mut().zip(weights).filter(|(_, weight)| *weight > 0.0) {
                *score += weight * rarity;
                *matched += 1.0;
            }
        }
        let is_asked_for =
            |word: &&String| terms.iter().any(|term| term.word == **word || term.synonyms.contains(word));
        let scored = self.documents.iter().zip(totals).map(|(document, (score, matched))| {
            let named = document.name_words.iter().filter(is_asked_for).count();
            // `arraySort` answers "sort array" better than a longer name with the same two words.
            let name_share = named as f32 / document.name_words.len().max(1) as f32;
            score * matched * (1.0 + name_share) * if document.is_minor { 0.5 } else { 1.0 }
        });
        let mut ranked: Vec<_> = scored.enumerate().filter(|(_, score)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.into_iter().map(|(position, _)| position).collect()
    }

    /// How many of the query's words the document at this position has, from 0 to 1.
    pub fn share_matched(&self, position: usize, query: &str, synonyms: Synonyms) -> f32 {
        let mut terms = Term::all_in(query, synonyms);
        terms.retain(Term::is_telling);
        let matched = terms.iter().filter(|term| term.weight_in(&self.documents[position]) > 0.0).count();
        matched as f32 / terms.len().max(1) as f32
    }
}

impl Document {
    pub fn named(name: &str) -> Self {
        let mut document =
            Self { name: name.to_lowercase(), name_words: words(name), weights: HashMap::new(), is_minor: false };
        document.add_names(NAME, [name]);
        document
    }

    /// Each word counts once, however often the texts have it.
    pub fn add_prose<'t>(&mut self, weight: f32, texts: impl IntoIterator<Item = &'t str>) {
        self.add(weight, texts.into_iter().flat_map(words).collect());
    }

    pub fn add_names<'t>(&mut self, weight: f32, names: impl IntoIterator<Item = &'t str>) {
        self.add(weight, names.into_iter().flat_map(with_parts).collect());
    }

    fn add(&mut self, weight: f32, words: HashSet<String>) {
        words.into_iter().for_each(|word| *self.weights.entry(word).or_default() += weight);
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
