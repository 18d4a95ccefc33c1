//! The one pass over the app: from a name to the files that use it.

use std::sync::Arc;

use rayon::prelude::*;
use syntax::Name;
use wheels::{Db, FileKind, LookupTable, Snapshot};

use super::file::{Summary, Use};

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

impl LookupTable for Index {
    type Row = Uses;

    fn build(db: &Db) -> Self {
        let snapshot = Snapshot::from(db);
        Self((0..groups(&snapshot).0.len()).map(|number| merged(&snapshot, number)).collect())
    }

    fn row(&self, name: &str) -> Uses {
        let (wanted, mut uses) = (Name::new(name), Vec::new());
        for group in &self.0 {
            let from = &group.uses[group.uses.partition_point(|(name, ..)| *name < wanted)..];
            let found = from.iter().take_while(|(name, ..)| *name == wanted);
            uses.extend(found.map(|&(_, how, position)| (how, group.files[usize::from(position)].clone())));
        }
        Uses(uses)
    }

    fn changed_keys(&self, before: &Self) -> Vec<&str> {
        let mut names = Vec::new();
        for number in 0..self.0.len().max(before.0.len()) {
            match (self.0.get(number), before.0.get(number)) {
                (Some(now), Some(before)) if Arc::ptr_eq(now, before) => {}
                (Some(now), Some(before)) if now.files == before.files => names.extend(now.names_unlike(before)),
                (now, before) => names.extend(now.into_iter().chain(before).flat_map(|group| group.names())),
            }
        }
        names.into_iter().map(Name::as_str).collect()
    }
}

impl Merged {
    fn by_name(&self) -> impl Iterator<Item = &[(Name, Use, u8)]> {
        self.uses.chunk_by(|one, other| one.0 == other.0)
    }

    fn names(&self) -> impl Iterator<Item = Name> {
        self.by_name().map(|uses| uses[0].0)
    }

    /// The names that are used otherwise in the other version of the same files.
    fn names_unlike(&self, other: &Self) -> Vec<Name> {
        let (mut others, mut names) = (other.by_name().peekable(), Vec::new());
        for uses in self.by_name() {
            let name = uses[0].0;
            while let Some(gone) = others.next_if(|others| others[0].0 < name) {
                names.push(gone[0].0);
            }
            if others.next_if(|others| others[0].0 == name) != Some(uses) {
                names.push(name);
            }
        }
        names.extend(others.map(|gone| gone[0].0));
        names
    }
}

/// Builds the index, so that threads do not each do so.
pub(crate) fn prepare(snapshot: &Snapshot) {
    uses_of(snapshot, Name::new(""));
}

fn uses_of(snapshot: &Snapshot, name: Name) -> Arc<Uses> {
    snapshot.row::<Index>(name.as_str())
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
        let mut names = Vec::new();
        for number in 0..groups(snapshot).0.len() {
            names.extend(names_in_group(snapshot, number, way).0.iter().map(|name| name.as_str()));
        }
        names.sort_unstable();
        names.dedup();
        names
    })
}

#[derive(PartialEq)]
struct Names(Vec<Name>);

fn names_in_group(snapshot: &Snapshot, number: usize, way: Use) -> Arc<Names> {
    let db: &Db = snapshot;
    db.derive_stable(&format!("{number} {way:?}"), move |db, _| {
        let group = merged(&db.into(), number);
        let used = group.by_name().filter(|uses| uses.iter().any(|(_, how, _)| *how == way));
        Names(used.map(|uses| uses[0].0).collect())
    })
}
