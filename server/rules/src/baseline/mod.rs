//! The findings that an app had when it adopted the check. An entry belongs to a statement in a function.

mod moves;
mod pairing;
mod stored;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use stored::Record;
use syntax::Span;
use wheels::{InvalidFile, Snapshot};

use crate::{
    Checked, Finding,
    identity::{BareCode, Entry},
};

#[derive(Debug, Default)]
pub struct Baseline {
    /// By the path that each file has now, if it has been found.
    records: BTreeMap<String, Arc<Record>>,
}

/// An entry that stands for no finding.
#[derive(Debug, Clone)]
pub struct Stale {
    pub path: String,
    pub entry: Entry,
}

impl Baseline {
    pub const FILE: &str = project::BASELINE_FILE;

    /// Empty when the app has no such file.
    pub fn of(snapshot: &Snapshot) -> Result<Arc<Self>, InvalidFile> {
        let followed = snapshot.derive("", |snapshot| {
            let stored = snapshot.derive("", Self::read);
            let records = stored.as_ref().as_ref().map_err(InvalidFile::clone)?;
            let new_paths = moves::find(snapshot, records);
            let now =
                |(path, record): (&String, &Arc<Record>)| (new_paths.get(path).unwrap_or(path).clone(), record.clone());
            Ok(Arc::new(Self { records: records.iter().map(now).collect() }))
        });
        Result::clone(&followed)
    }

    fn read(snapshot: &Snapshot) -> Result<BTreeMap<String, Arc<Record>>, InvalidFile> {
        let Some(source) = snapshot.source(Self::FILE) else { return Ok(BTreeMap::new()) };
        let records = stored::read(source.text()).map_err(|error| {
            let line: Span = source.lines().line_span(source.text(), error.line().saturating_sub(1) as u32);
            InvalidFile { place: source.place(line), reason: error.to_string() }
        })?;
        Ok(records.into_iter().map(|(path, record)| (path, Arc::new(record))).collect())
    }

    /// Whether equal texts in a file stand in for each other, as in format version 1.
    pub fn is_coarse(&self) -> bool {
        self.records.values().flat_map(|record| &record.entries).any(|entry| entry.identity.is_none())
    }

    /// Moves the accepted findings of a file aside.
    pub fn hide(&self, checked: &mut Checked) {
        let Some(record) = self.records.get(&*checked.source.path) else { return };
        let code = BareCode::of(&checked.source);
        let found = entries(&code, &checked.findings);
        let pairs = pairing::pair(&checked.source, &found, &record.entries);
        let used: HashSet<_> = pairs.iter().flatten().collect();
        let unused = record.entries.iter().enumerate().filter(|(position, _)| !used.contains(position));
        checked.unmatched = unused.map(|(_, entry)| entry.clone()).collect();
        let mut pairs = pairs.iter();
        checked.baselined = checked.findings.extract_if(.., |_| pairs.next().is_some_and(Option::is_some)).collect();
    }

    /// The entries that stand for nothing in these files. When they are the whole app, also those of other files.
    pub fn stale(&self, files: &[Checked], is_whole_app: bool) -> Vec<Stale> {
        let mut left: BTreeMap<&str, &[Entry]> = BTreeMap::new();
        if is_whole_app {
            left.extend(self.records.iter().map(|(path, record)| (path.as_str(), &record.entries[..])));
        }
        for file in files {
            left.insert(&file.source.path, if is_read_in_full(file) { &file.unmatched } else { &[] });
        }
        let mut stale = Vec::new();
        for (path, entries) in left {
            stale.extend(entries.iter().map(|entry| Stale { path: path.into(), entry: entry.clone() }));
        }
        stale
    }

    /// The text of the file that accepts what the baseline hides in these files, and their other findings if asked.
    pub fn text(files: &[Checked], accepts_new: bool) -> String {
        let mut records = BTreeMap::new();
        for file in files {
            let mut findings = file.baselined.clone();
            findings.extend(file.findings.iter().filter(|_| accepts_new).cloned());
            findings.sort_by_key(|finding| (finding.span, finding.rule));
            let out_of_sight = if is_read_in_full(file) { &[] } else { &file.unmatched[..] };
            if !findings.is_empty() || !out_of_sight.is_empty() {
                let code = BareCode::of(&file.source);
                let entries = [&entries(&code, &findings), out_of_sight].concat();
                records.insert(file.source.path.to_string(), Record { sample: moves::sample(&code), entries });
            }
        }
        stored::write(&records)
    }
}

fn entries(code: &BareCode, findings: &[Finding]) -> Vec<Entry> {
    findings.iter().map(|finding| Entry::new(finding, code.identity(finding.span))).collect()
}

/// Otherwise a finding may only be out of sight.
fn is_read_in_full(file: &Checked) -> bool {
    !file.has_crashed() && !file.source.has_errors() && file.source.skipped().is_none()
}
