//! The table, and finding a name in it however it was typed.

use std::sync::{LazyLock, OnceLock};

use project::search::Index;
use serde::de::DeserializeOwned;

use crate::{Descriptions, Entry, Function, Tag, search::document};

const SUGGESTIONS: usize = 5;

pub struct Reference {
    functions: Vec<Function>,
    tags: Vec<Tag>,
    has_descriptions: bool,
    index: OnceLock<Index>,
}

impl Reference {
    /// Signatures alone, decoded at first use.
    pub fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Reference> = LazyLock::new(Reference::decode);
        &EMBEDDED
    }

    pub fn described(descriptions: &Descriptions) -> Self {
        let mut reference = Self { has_descriptions: true, ..Self::decode() };
        reference.functions.iter_mut().for_each(|function| descriptions.add_to_function(function));
        reference.tags.iter_mut().for_each(|tag| descriptions.add_to_tag(tag));
        reference
    }

    fn decode() -> Self {
        fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
            table.lines().map(|line| serde_json::from_str(line).expect("the embedded table is valid")).collect()
        }
        Self {
            functions: rows(include_str!("../data/functions.jsonl")),
            tags: rows(include_str!("../data/tags.jsonl")),
            has_descriptions: false,
            index: OnceLock::new(),
        }
    }

    pub fn has_descriptions(&self) -> bool {
        self.has_descriptions
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// Without the two that Lucee lists under all their aliases at once, which no code can call.
    pub fn callable_functions(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| !function.name.contains(','))
    }

    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name.eq_ignore_ascii_case(name))
    }

    /// `name` has no `cf`.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// The function behind a member name such as `array.sort`.
    pub fn member(&self, dotted_name: &str) -> Option<&Function> {
        let (owner, name) = dotted_name.split_once('.')?;
        let owner = owner.to_lowercase();
        let type_name = match owner.as_str() {
            "date" => "datetime",
            "number" => "numeric",
            other => other,
        };
        let of_type = |type_name: &str| {
            let mut members = self.members_named(name);
            members.find(|function| function.member.as_ref().is_some_and(|member| member.type_name == type_name))
        };
        // Lucee reports one member name for each function, and none for some that have one.
        of_type(type_name).or_else(|| self.function(&format!("{owner}{name}")))
    }

    fn members_named(&self, name: &str) -> impl Iterator<Item = &Function> {
        let is_named = |member: &crate::Member| member.name.eq_ignore_ascii_case(name);
        self.functions.iter().filter(move |function| function.member.as_ref().is_some_and(is_named))
    }

    /// What a name that was not found may have meant, best first.
    pub fn functions_near(&self, name: &str) -> Vec<Entry<'_>> {
        let last_part = name.rsplit('.').next().unwrap_or(name);
        let mut near: Vec<_> = self.members_named(last_part).take(SUGGESTIONS).map(Entry::Function).collect();
        if near.is_empty() {
            let names = self.callable_functions().map(|function| (function.name.clone(), Entry::Function(function)));
            near = nearest(&name.replace(['.', '_', ' '], ""), names);
        }
        near
    }

    pub fn tags_near(&self, name: &str) -> Vec<Entry<'_>> {
        nearest(name, self.tags.iter().map(|tag| (tag.name(), Entry::Tag(tag))))
    }

    /// The entries that match `query`, best first.
    pub fn search(&self, query: &str) -> Vec<Entry<'_>> {
        let functions = self.callable_functions().map(Entry::Function);
        let entries: Vec<_> = functions.chain(self.tags.iter().map(Entry::Tag)).collect();
        let ranked = self.index.get_or_init(|| Index::new(entries.iter().copied().map(document))).rank(query, &[]);
        let name = bare_function_name(query);
        let tag = self.tag(&bare_tag_name(query)).map(Entry::Tag);
        let named = self.function(name).or_else(|| self.member(name)).map(Entry::Function).into_iter().chain(tag);
        let mut found: Vec<_> = named.collect();
        let titles: Vec<_> = found.iter().map(|entry| entry.title()).collect();
        found.extend(ranked.into_iter().map(|at| entries[at]).filter(|entry| !titles.contains(&entry.title())));
        found
    }
}

/// `arraySort` from ` arraySort(names) `.
pub fn bare_function_name(typed: &str) -> &str {
    typed.split('(').next().unwrap_or(typed).trim()
}

/// `query` from `<CFQuery name="q">`.
pub fn bare_tag_name(typed: &str) -> String {
    let typed = typed.trim().to_lowercase();
    let name = match typed.strip_prefix('<') {
        Some(tag) => tag.trim_start_matches('/').split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or(tag),
        None => bare_function_name(&typed),
    };
    name.strip_prefix("cf").unwrap_or(name).into()
}

/// Names a few slips away, then names that contain this one.
fn nearest<'a>(name: &str, known: impl Iterator<Item = (String, Entry<'a>)>) -> Vec<Entry<'a>> {
    let name = name.to_lowercase();
    let allowed = name.chars().count().div_ceil(4).min(3);
    let distance = |other: &str| match name.len().abs_diff(other.len()) {
        gap if gap <= allowed && strsim::osa_distance(&name, other) <= allowed => {
            Some(strsim::osa_distance(&name, other))
        }
        gap => (name.len() > 2 && other.contains(&name)).then_some(allowed + gap),
    };
    let mut near: Vec<_> = known.filter_map(|(other, entry)| Some((distance(&other)?, entry))).collect();
    near.sort_by_key(|(distance, _)| *distance);
    near.into_iter().take(SUGGESTIONS).map(|(_, entry)| entry).collect()
}
