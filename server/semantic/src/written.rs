//! The text of an argument as far as the source shows it, with the way back to the file.

use std::ops::Range;

use syntax::{Kind, Node, Role, Span};

use crate::mention::{Mention, Target};

/// Stands for each byte of what is computed.
pub const HOLE: char = '\u{1}';

/// Stands at the cursor, so that there is a word even where nothing is typed yet. It is a letter that no name has.
const CARET: char = 'ǂ';

pub struct Written<'a> {
    pub text: String,
    /// Where each operand of a concatenation starts in `text`.
    pieces: Vec<(usize, Node<'a>)>,
    /// Where [`CARET`] is in `text`.
    caret: Option<usize>,
}

impl<'a> Written<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let mut written = Self { text: String::new(), pieces: Vec::new(), caret: None };
        let operands: Vec<_> = if node.kind() == Kind::Concat { node.children().collect() } else { vec![node] };
        for operand in operands {
            written.pieces.push((written.text.len(), operand));
            let Some(string) = operand.as_str() else {
                written.text.push(HOLE);
                continue;
            };
            let mut value = string.value().into_owned();
            for span in string.children().map(Node::span) {
                let ends = string.value_offset(span.start as usize).zip(string.value_offset(span.end as usize));
                if let Some((start, end)) = ends.filter(|&(start, end)| value.get(start..end).is_some()) {
                    value.replace_range(start..end, &HOLE.to_string().repeat(end - start));
                }
            }
            written.text.push_str(&value);
        }
        written
    }

    /// One for each value that the argument can take: both sides of `a ? b : c`, and each item of an array.
    pub(crate) fn each_value(node: Node<'a>, cursor: Option<usize>) -> Vec<Self> {
        let values: Vec<_> = match node.kind() {
            Kind::Ternary => [Role::Then, Role::Else].into_iter().filter_map(|role| node.child(role)).collect(),
            Kind::Array => node.children().collect(),
            Kind::Boolean | Kind::Number | Kind::Null | Kind::Closure | Kind::Struct => Vec::new(),
            _ => return vec![Self::with_cursor(node, cursor)],
        };
        values.into_iter().flat_map(|value| Self::each_value(value, cursor)).collect()
    }

    pub(crate) fn with_cursor(node: Node<'a>, cursor: Option<usize>) -> Self {
        let mut written = Self::of(node);
        let in_text = |&(start, piece): &(usize, Node)| Some(start + piece.as_str()?.value_offset(cursor?)?);
        written.caret = written.pieces.iter().find_map(in_text).filter(|&caret| written.text.is_char_boundary(caret));
        if let Some(caret) = written.caret {
            written.text.insert(caret, CARET);
            let later = written.pieces.iter_mut().filter(|(_, piece)| Some(piece.span().start as usize) > cursor);
            later.for_each(|(start, _)| *start += CARET.len_utf8());
        }
        written
    }

    pub fn is_computed(&self) -> bool {
        self.text.contains(HOLE)
    }

    fn piece(&self, offset: usize) -> (usize, Node<'a>) {
        self.pieces[self.pieces.partition_point(|(start, _)| *start <= offset).saturating_sub(1)]
    }

    fn length_written(&self, range: Range<usize>) -> usize {
        range.len() - self.caret.filter(|caret| range.contains(caret)).map_or(0, |_| CARET.len_utf8())
    }

    /// The name in this part of the text, without the white space around it. `None` if that leaves nothing.
    pub fn mention(&self, range: Range<usize>, target: Target) -> Option<Mention<'a>> {
        let part = self.text.get(range.clone())?;
        let (start, name) = (range.start + part.len() - part.trim_start().len(), part.trim());
        let end = start + name.len();
        let ((first_at, first), (last_at, last)) = (self.piece(start), self.piece(start + name.len().checked_sub(1)?));
        let span = Span::new(
            first
                .as_str()
                .map_or(first.span().start as usize, |string| string.file_offset(self.length_written(first_at..start))),
            last.as_str()
                .map_or(last.span().end as usize, |string| string.file_offset(self.length_written(last_at..end))),
        );
        let mut letters: Vec<char> = name.chars().filter(|letter| *letter != CARET).collect();
        letters.dedup_by(|one, other| (*one, *other) == (HOLE, HOLE));
        let shown: String = letters.into_iter().map(|letter| if letter == HOLE { '*' } else { letter }).collect();
        let computed = name.contains(HOLE);
        Some(Mention { computed, certain: !computed, ..Mention::new(first, &shown, span, target) })
    }

    pub fn whole(&self, target: Target) -> Option<Mention<'a>> {
        self.mention(0..self.text.len(), target)
    }

    /// The items of a comma list. Commas in parentheses do not count.
    pub fn items(&self) -> Vec<Range<usize>> {
        let (mut items, mut start, mut depth) = (Vec::new(), 0, 0_u32);
        for (at, letter) in self.text.char_indices() {
            match letter {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                ',' if depth == 0 => items.push(std::mem::replace(&mut start, at + 1)..at),
                _ => {}
            }
        }
        items.push(start..self.text.len());
        items
    }

    pub fn list(&self, target: &Target) -> Vec<Mention<'a>> {
        self.items().into_iter().filter_map(|item| self.mention(item, target.clone())).collect()
    }
}
