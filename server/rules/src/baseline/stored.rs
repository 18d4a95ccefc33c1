//! The baseline's file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Entry;

const VERSION: u32 = 2;

/// What is accepted in one file.
#[derive(Debug, Default, Deserialize)]
pub struct Record {
    /// The least digests of its statements, by which the file is known under another name.
    pub sample: Vec<String>,
    pub entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Header {
    version: Option<u32>,
}

#[derive(Deserialize)]
struct Files<T> {
    files: BTreeMap<String, T>,
}

/// The number of findings for each rule and text.
type Counts = BTreeMap<String, BTreeMap<String, u16>>;

pub fn read(text: &str) -> serde_json::Result<BTreeMap<String, Record>> {
    match serde_json::from_str::<Header>(text)?.version {
        None => {
            let Files::<Counts> { files } = serde_json::from_str(text)?;
            Ok(files.into_iter().map(|(path, counts)| (path, from_counts(counts))).collect())
        }
        Some(VERSION) => Ok(serde_json::from_str::<Files<Record>>(text)?.files),
        Some(other) => Err(serde::de::Error::custom(format!("its format version, {other}, needs a newer wheels-lsp"))),
    }
}

fn from_counts(counts: Counts) -> Record {
    let mut entries = Vec::new();
    for (rule, texts) in counts {
        for (text, count) in texts {
            entries.extend(std::iter::repeat_n(Entry { rule: rule.clone(), text, identity: None }, count.into()));
        }
    }
    Record { sample: Vec::new(), entries }
}

/// One line for each entry, so that a diff shows each and a merge seldom conflicts.
pub fn write(files: &BTreeMap<String, Record>) -> String {
    let file = |(path, record): (&String, &Record)| {
        let entries: Vec<_> = record.entries.iter().map(|entry| format!("      {}", json(entry))).collect();
        let (path, sample) = (json(path), json(&record.sample));
        format!("\n    {path}: {{\"sample\": {sample}, \"entries\": [\n{}\n    ]}}", entries.join(",\n"))
    };
    let files: Vec<_> = files.iter().map(file).collect();
    format!("{{\n  \"version\": {VERSION},\n  \"files\": {{{}\n  }}\n}}\n", files.join(","))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("texts and lists are JSON")
}
