//! Where the baseline's files are after they were renamed or moved.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use wheels::Snapshot;

use super::{BareCode, stored::Record};

const SAMPLE_SIZE: usize = 8;

struct Statements(Vec<String>);

/// The same statements are chosen for as long as the file has them, since digests are in no order of the text.
pub fn sample(code: &BareCode) -> Vec<String> {
    code.statements().into_iter().take(SAMPLE_SIZE).collect()
}

/// The new path for each old one. A file that is gone has become the unlisted file that has most of its sample, and
/// more than half. A copy of that file is new code.
pub fn find(snapshot: &Snapshot, records: &BTreeMap<String, Arc<Record>>) -> HashMap<String, String> {
    let gone: Vec<_> = records.keys().filter(|path| !snapshot.is_own_file(path)).collect();
    if gone.is_empty() {
        return HashMap::new();
    }
    let mut sampled_in = HashMap::<&str, Vec<&str>>::new();
    for old in &gone {
        records[*old].sample.iter().for_each(|digest| sampled_in.entry(digest).or_default().push(old));
    }
    let unlisted: Vec<_> = snapshot.files().into_iter().filter(|path| !records.contains_key(path)).collect();
    let mut candidates = Vec::new();
    for new in &unlisted {
        let mut shared = HashMap::<&str, usize>::new();
        for digest in &statements(snapshot, new).0 {
            sampled_in.get(digest.as_str()).into_iter().flatten().for_each(|old| *shared.entry(old).or_default() += 1);
        }
        shared.retain(|old, count| *count * 2 > records[*old].sample.len());
        // Format version 1 has no sample, but the move into `app/` keeps the whole path.
        let without_app = new.strip_prefix("app/").and_then(|old| records.get_key_value(old));
        if let Some((old, record)) = without_app.filter(|(old, _)| !snapshot.is_own_file(old)) {
            shared.insert(old, record.sample.len());
        }
        for (old, count) in shared {
            let missing = records[old].sample.len() - count;
            candidates.push((missing, Reverse(common_ending(old, new)), old, new));
        }
    }
    candidates.sort();
    let (mut moves, mut taken) = (HashMap::new(), HashSet::new());
    for (.., old, new) in candidates {
        if !moves.contains_key(old) && taken.insert(new) {
            moves.insert(old.to_owned(), new.clone());
        }
    }
    moves
}

fn statements(snapshot: &Snapshot, path: &str) -> Arc<Statements> {
    snapshot.derive(path, |snapshot| {
        Statements(snapshot.source(path).map(|source| BareCode::of(&source).statements()).unwrap_or_default())
    })
}

fn common_ending(one: &str, other: &str) -> usize {
    one.bytes().rev().zip(other.bytes().rev()).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
}
