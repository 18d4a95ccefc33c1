//! The one pass over the app: from a name to the files that use it.

use std::sync::Arc;

use rayon::prelude::*;
use syntax::Name;
use wheels::{FileKind, Snapshot};

use super::{Summary, Use};

/// Files are merged in groups of this size, so that an edit merges one group again and a search visits few.
const GROUP: usize = 128;

#[derive(PartialEq)]
pub(crate) struct IndexedFile {
    pub path: String,
    pub kind: FileKind,
}

struct Groups(Vec<Vec<Arc<IndexedFile>>>);

struct Merged {
    files: Vec<Arc<IndexedFile>>,
    /// Each with the position of its file, sorted.
    uses: Vec<(Name, Use, u8)>,
}

struct Index(Vec<Arc<Merged>>);

/// Those of one name, in the order of the paths for each use.
#[derive(PartialEq)]
struct Uses(Vec<(Use, Arc<IndexedFile>)>);

fn groups(snapshot: &Snapshot) -> Arc<Groups> {
    snapshot.derive("", |snapshot| {
        let indexed = |path: &String| Arc::new(IndexedFile { path: path.clone(), kind: snapshot.kind_of(path) });
        Groups(snapshot.files().chunks(GROUP).map(|paths| paths.iter().map(indexed).collect()).collect())
    })
}

fn merged(snapshot: &Snapshot, number: usize) -> Arc<Merged> {
    snapshot.derive(&number.to_string(), |snapshot| {
        let files = groups(snapshot).0.get(number).cloned().unwrap_or_default();
        let summaries: Vec<_> = files.par_iter().map(|file| Summary::of(snapshot, &file.path)).collect();
        let mut uses = Vec::with_capacity(summaries.iter().map(|summary| summary.0.len()).sum());
        for (summary, position) in summaries.iter().zip(0..) {
            uses.extend(summary.0.iter().map(|&(name, how)| (name, how, position)));
        }
        // Each file's part is in order already, which a stable sort makes use of.
        uses.sort_by_key(|(name, ..)| *name);
        Merged { files, uses }
    })
}

fn index(snapshot: &Snapshot) -> Arc<Index> {
    snapshot.derive("", |snapshot| Index((0..groups(snapshot).0.len()).map(|it| merged(snapshot, it)).collect()))
}

pub(crate) fn prepare(snapshot: &Snapshot) {
    index(snapshot);
}

fn uses_of(snapshot: &Snapshot, name: Name) -> Arc<Uses> {
    snapshot.derive_stable(name.as_str(), |snapshot, name| {
        let (wanted, mut uses) = (Name::new(name), Vec::new());
        for group in &index(snapshot).0 {
            let from = &group.uses[group.uses.partition_point(|(name, ..)| *name < wanted)..];
            let found = from.iter().take_while(|(name, ..)| *name == wanted);
            uses.extend(found.map(|&(_, how, position)| (how, group.files[usize::from(position)].clone())));
        }
        Uses(uses)
    })
}

/// Whether any file that `counts` uses the name in one of these ways.
///
/// CFML can add variables, properties and functions in ways that cannot be followed. A rule that finds an unknown
/// name looks here for any sign that it is meant.
pub fn anywhere(snapshot: &Snapshot, name: &str, ways: &[Use], counts: impl Fn(&FileKind) -> bool) -> bool {
    uses_of(snapshot, Name::new(name)).0.iter().any(|(how, file)| ways.contains(how) && counts(&file.kind))
}

/// In the order of their paths. Specs are left out: they pass stand-ins, and wrong values on purpose.
pub(crate) fn files_with(snapshot: &Snapshot, name: Name, ways: &[Use]) -> Vec<Arc<IndexedFile>> {
    let uses = uses_of(snapshot, name);
    let found = uses.0.iter().filter(|(how, file)| ways.contains(how) && file.kind != FileKind::Test);
    let mut files: Vec<_> = found.map(|(_, file)| file.clone()).collect();
    files.dedup_by(|one, other| Arc::ptr_eq(one, other));
    files
}

/// Every name that the app uses in this way, in lower case and in the order of the alphabet.
pub fn names_used(snapshot: &Snapshot, way: Use) -> Arc<Vec<&'static str>> {
    snapshot.derive(&format!("{way:?}"), |snapshot| {
        let index = index(snapshot);
        let uses = index.0.iter().flat_map(|group| &group.uses).filter(|(_, how, _)| *how == way);
        let mut names: Vec<_> = uses.map(|(name, ..)| name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    })
}
