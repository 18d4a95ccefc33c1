//! Where a word stands in the plain text of the app, comments and markup included.

use std::sync::Arc;

use semantic::Use;
use wheels::Snapshot;

use crate::check::Check;

/// Files are searched in groups of this size, so that an edit lists one group again.
const GROUP: usize = 128;

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// How often the word stands in the text, in any letter case.
pub fn count_word(text: &str, word: &str) -> usize {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let Some(first) = word.first() else { return 0 };
    let stands_at = |&start: &usize| {
        let end = start + word.len();
        !text[..start].last().is_some_and(is_in_word)
            && text.get(start..end).is_some_and(|own| own.eq_ignore_ascii_case(word))
            && !text.get(end).is_some_and(is_in_word)
    };
    memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text).filter(stands_at).count()
}

/// Whether the app has this word in just one place, which is then in this file. A name that exists is usually
/// written twice, where it is made and where it is used, or in two uses.
pub fn is_written_once(check: &Check, word: &str) -> bool {
    // The index of uses settles most words, and spares reading the text of every file.
    let ways = [Use::Read, Use::Quoted, Use::Assigned, Use::Key, Use::Defined];
    !semantic::anywhere(check.snapshot, word, &ways, |kind| *kind != check.kind)
        && Words::of(check.snapshot, &check.source.path).count(hash(word.as_bytes())) == 1
        && files_with(check.snapshot, word) <= 1
}

/// How many of the app's own files have the word anywhere in their text, counting up to two.
pub fn files_with(snapshot: &Snapshot, word: &str) -> usize {
    #[derive(PartialEq)]
    struct Count(usize);
    let count = snapshot.derive_stable(word, |snapshot, word| {
        let wanted = hash(word.as_bytes());
        let in_group = |number| words_of_group(snapshot, number).0.iter().filter(|it| it.count(wanted) > 0).count();
        Count((0..groups(snapshot).0.len()).map(in_group).sum::<usize>().min(2))
    });
    count.0
}

struct Groups(Vec<Vec<String>>);

fn groups(snapshot: &Snapshot) -> Arc<Groups> {
    snapshot.derive("", |snapshot| Groups(snapshot.files().chunks(GROUP).map(<[_]>::to_vec).collect()))
}

struct GroupWords(Vec<Arc<Words>>);

fn words_of_group(snapshot: &Snapshot, number: usize) -> Arc<GroupWords> {
    snapshot.derive(&number.to_string(), |snapshot| {
        let groups = groups(snapshot);
        GroupWords(groups.0.get(number).into_iter().flatten().map(|path| Words::of(snapshot, path)).collect())
    })
}

/// The hashes of a file's words, sorted. That of a repeated word stands twice.
#[derive(PartialEq)]
struct Words(Box<[u32]>);

impl Words {
    fn of(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive_stable(path, |snapshot, path| {
            let Some(source) = snapshot.source(path) else { return Self(Box::default()) };
            let words = source.text().as_bytes().split(|byte| !is_in_word(byte)).filter(|word| !word.is_empty());
            let mut hashes: Vec<_> = words.map(hash).collect();
            hashes.sort_unstable();
            Self(hashes.chunk_by(u32::eq).flat_map(|same| same.iter().take(2)).copied().collect())
        })
    }

    /// Up to two.
    fn count(&self, wanted: u32) -> usize {
        self.0[self.0.partition_point(|own| *own < wanted)..].iter().take_while(|own| **own == wanted).count()
    }
}

/// FNV-1a, which is quick on short words. Letter case does not count.
pub fn hash<'a>(word: impl IntoIterator<Item = &'a u8>) -> u32 {
    let add = |hash: u32, byte: &u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
    word.into_iter().fold(0x811c_9dc5, add)
}

#[test]
fn counts_whole_words_in_any_case() {
    assert_eq!(count_word("Post post_id posts xpost (POST)", "post"), 2);
    assert_eq!(count_word("post", ""), 0);
}
