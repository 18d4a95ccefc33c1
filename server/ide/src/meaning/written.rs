//! The text of an argument as far as the source shows it, with the way back to the file.

use std::ops::Range;

use syntax::{Kind, Node, Role, Span};

use super::{Mention, Target};

/// Stands for each byte of what is computed.
pub const HOLE: char = '\u{1}';

pub struct Written<'a> {
    pub text: String,
    /// Where each operand of a concatenation starts in `text`.
    pieces: Vec<(usize, Node<'a>)>,
}

impl<'a> Written<'a> {
    /// One for each value that the argument can take: both sides of `a ? b : c`, and each item of an array.
    pub fn all(node: Node<'a>) -> Vec<Self> {
        match node.kind() {
            Kind::Ternary => {
                [Role::Then, Role::Else].into_iter().filter_map(|role| node.child(role)).flat_map(Self::all).collect()
            }
            Kind::Array => node.children().flat_map(Self::all).collect(),
            Kind::Boolean | Kind::Number | Kind::Null | Kind::Closure | Kind::Struct => Vec::new(),
            _ => vec![Self::of(node)],
        }
    }

    pub fn of(node: Node<'a>) -> Self {
        let mut written = Self { text: String::new(), pieces: Vec::new() };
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

    pub fn is_computed(&self) -> bool {
        self.text.contains(HOLE)
    }

    fn piece(&self, offset: usize) -> (usize, Node<'a>) {
        self.pieces[self.pieces.partition_point(|(start, _)| *start <= offset).saturating_sub(1)]
    }

    /// The name in this part of the text, without the white space around it. `None` if that leaves nothing.
    pub fn mention(&self, range: Range<usize>, target: Target) -> Option<Mention<'a>> {
        let part = self.text.get(range.clone())?;
        let (start, name) = (range.start + part.len() - part.trim_start().len(), part.trim());
        let end = start + name.len();
        let ((first_at, first), (last_at, last)) = (self.piece(start), self.piece(start + name.len().checked_sub(1)?));
        let span = Span::new(
            first.as_str().map_or(first.span().start as usize, |string| string.file_offset(start - first_at)),
            last.as_str().map_or(last.span().end as usize, |string| string.file_offset(end - last_at)),
        );
        let mut letters: Vec<char> = name.chars().collect();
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
