//! Wheels' inflection. Its oddities are kept, because table and route names depend on them.

const UNCOUNTABLES: &str = "advice air blood deer equipment feedback fish food furniture garbage graffiti grass \
    homework housework information knowledge luggage mathematics meat milk money music pollution research rice sand \
    series sheep soap software species sugar traffic transportation travel trash water";

const IRREGULARS: &[(&str, &str)] = &[
    ("child", "children"),
    ("foot", "feet"),
    ("man", "men"),
    ("move", "moves"),
    ("person", "people"),
    ("sex", "sexes"),
    ("tooth", "teeth"),
    ("woman", "women"),
];

/// What must stand before the ending that a rule replaces.
enum Stem {
    Any,
    Is(&'static str),
    EndsIn(&'static [&'static str]),
    EndsInNoneOf(&'static str),
}
use Stem::{Any, EndsIn, EndsInNoneOf, Is};

/// Stem, ending, new ending. The first that matches applies.
type Rule = (Stem, &'static str, &'static str);

const TO_PLURAL: &[Rule] = &[
    (EndsIn(&["quiz"]), "", "zes"),
    (Is("ox"), "", "en"),
    (EndsIn(&["m", "l"]), "ouse", "ice"),
    (Any, "ex", "ices"),
    (EndsIn(&["x", "ch", "ss", "sh"]), "", "es"),
    (EndsInNoneOf("aeiouy"), "y", "ies"),
    (EndsIn(&["qu"]), "y", "ies"),
    (EndsInNoneOf("f"), "fe", "ves"),
    (EndsIn(&["l", "r"]), "f", "ves"),
    (Any, "sis", "ses"),
    (EndsIn(&["t", "i"]), "um", "a"),
    (EndsIn(&["buffalo", "tomato", "potato", "volcano", "hero", "bus", "alias", "status"]), "", "es"),
    (EndsIn(&["octop", "vir"]), "us", "i"),
    (EndsIn(&["ax", "test"]), "is", "es"),
    (Any, "s", "s"),
    (Any, "", "s"),
];

const TO_SINGULAR: &[Rule] = &[
    (EndsIn(&["alias", "status"]), "es", ""),
    (EndsIn(&["c", "i", "o", "p", "r", "t", "v"]), "i", "us"),
    (EndsIn(&["cris", "ax", "test"]), "es", "is"),
    (EndsIn(&["shoe"]), "s", ""),
    (EndsIn(&["o", "bus"]), "es", ""),
    (EndsIn(&["m", "l"]), "ice", "ouse"),
    (EndsIn(&["x", "ch", "ss", "sh"]), "es", ""),
    (EndsIn(&["movie"]), "s", ""),
    (EndsIn(&["series"]), "", ""),
    (EndsInNoneOf("aeiouy"), "ies", "y"),
    (EndsIn(&["qu"]), "ies", "y"),
    (EndsIn(&["l", "r"]), "ves", "f"),
    (EndsIn(&["tive", "hive"]), "s", ""),
    (EndsInNoneOf("f"), "ves", "fe"),
    (Is("analy"), "ses", "sis"),
    (EndsIn(&["analy"]), "ses", "asis"),
    (EndsIn(&["ba", "diagno", "parenthe", "progno", "synop", "the"]), "ses", "sis"),
    (EndsIn(&["t", "i"]), "a", "um"),
    (EndsIn(&["news"]), "", ""),
    (Any, "ss", "ss"),
    (Any, "s", ""),
];

/// These come before the rule for words that start with "oxen".
const TO_SINGULAR_FIRST: &[Rule] =
    &[(EndsIn(&["quiz"]), "zes", ""), (EndsIn(&["matr"]), "ices", "ix"), (EndsIn(&["vert", "ind"]), "ices", "ex")];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Inflector {
    pub uncountables: Vec<String>,
    /// Singular and plural.
    pub irregulars: Vec<(String, String)>,
}

impl Default for Inflector {
    fn default() -> Self {
        Self {
            uncountables: UNCOUNTABLES.split_whitespace().map(String::from).collect(),
            irregulars: IRREGULARS.iter().map(|&(one, many)| (one.into(), many.into())).collect(),
        }
    }
}

impl Inflector {
    pub fn pluralize(&self, text: &str) -> String {
        self.inflect(text, true, |word| {
            let lower = word.to_ascii_lowercase();
            let ix = ["matrix", "vertix", "indix"].iter().filter_map(|stem| Some(lower.find(stem)? + stem.len())).min();
            match ix {
                Some(end) => apply(&TO_PLURAL[..3], word).or(Some(format!("{}ices{}", &word[..end - 2], &word[end..]))),
                None => apply(TO_PLURAL, word),
            }
        })
    }

    pub fn singularize(&self, text: &str) -> String {
        self.inflect(text, false, |word| {
            let oxen = || word.to_ascii_lowercase().starts_with("oxen").then(|| [&word[..2], &word[4..]].concat());
            apply(TO_SINGULAR_FIRST, word).or_else(oxen).or_else(|| apply(TO_SINGULAR, word))
        })
    }

    /// The table that a model reads by convention, without the app's prefix.
    pub fn table_name(&self, model: &str) -> String {
        self.pluralize(model).to_lowercase()
    }

    // Only the part from the last capital onward is inflected.
    fn inflect(&self, text: &str, to_plural: bool, by_rule: impl Fn(&str) -> Option<String>) -> String {
        let (prefix, word) = text.split_at(text.rfind(|c: char| c.is_ascii_uppercase()).unwrap_or(0));
        let is_word = |other: &String| other.eq_ignore_ascii_case(word);
        let inflected = if self.uncountables.iter().any(is_word) {
            None
        } else if let Some((one, many)) = self.irregulars.iter().find(|(one, many)| is_word(one) || is_word(many)) {
            match (is_word(one), to_plural) {
                (true, true) => Some(many.clone()),
                (false, false) => Some(one.to_lowercase()),
                _ => None,
            }
        } else {
            by_rule(word)
        };
        [prefix, inflected.as_deref().unwrap_or(word)].concat()
    }
}

fn apply(rules: &[Rule], word: &str) -> Option<String> {
    let lower = word.to_ascii_lowercase();
    rules.iter().find_map(|(condition, ending, new_ending)| {
        let stem = lower.strip_suffix(ending)?;
        let matches = match condition {
            Any => true,
            Is(whole) => stem == *whole,
            EndsIn(ends) => ends.iter().any(|end| stem.ends_with(end)),
            EndsInNoneOf(letters) => stem.ends_with(|last| !letters.contains(last)),
        };
        matches.then(|| [&word[..stem.len()], new_ending].concat())
    })
}

pub fn capitalize(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn uncapitalize(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// `orderItems` becomes `order-items`.
pub fn hyphenize(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(char::is_ascii_lowercase);
    let mut hyphenized = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if letter.is_ascii_uppercase() && (is_lower(at + 1) || at > 0 && is_lower(at - 1)) {
            hyphenized.push('-');
        }
        hyphenized.extend(letter.to_lowercase());
    }
    hyphenized.strip_prefix('-').unwrap_or(&hyphenized).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn inflects_the_last_word_only() {
        let inflector = Inflector::default();
        for (one, many) in [("ShipmentBox", "ShipmentBoxes"), ("Colloquy", "Colloquies"), ("BookShelf", "BookShelves")]
        {
            assert_eq!(inflector.pluralize(one), many);
            assert_eq!(inflector.singularize(many), one);
        }
        assert_eq!(inflector.pluralize("ContactPerson"), "Contactpeople");
        assert_eq!(inflector.pluralize("contactperson"), "contactpersons");
        assert_eq!(inflector.table_name("LabEquipment"), "labequipment");
    }

    #[test]
    fn keeps_the_oddities_of_wheels() {
        let inflector = Inflector::default();
        assert_eq!(inflector.pluralize("Duplex"), "Duplices");
        assert_eq!(inflector.pluralize("Matrixrow"), "Matricesrow");
        assert_eq!(inflector.singularize("psychoanalyses"), "psychoanalyasis");
        assert_eq!(inflector.singularize("Bonus"), "Bonu");
    }

    #[test]
    fn an_app_replaces_the_irregulars() {
        let inflector = Inflector { irregulars: vec![("goose".into(), "geese".into())], ..Inflector::default() };
        assert_eq!(inflector.table_name("WildGoose"), "wildgeese");
        assert_eq!(inflector.pluralize("Child"), "Childs");
    }

    #[test]
    fn hyphenizes_around_capitals() {
        assert_eq!(hyphenize("ShowPDFReport"), "show-pdf-report");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_before_the_last_capital_is_kept(prefix in "\\PC{0,6}", word in "[A-Z][a-zé]{0,8}") {
            let (inflector, text) = (Inflector::default(), format!("{prefix}{word}"));
            prop_assert_eq!(inflector.pluralize(&text), format!("{prefix}{}", inflector.pluralize(&word)));
            prop_assert_eq!(inflector.singularize(&text), format!("{prefix}{}", inflector.singularize(&word)));
        }
    }
}
