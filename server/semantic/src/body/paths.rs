//! From a name such as `x`, `local.x` or `session.user.id` to its variable and the keys inside it.

use std::{
    hash::{Hash, Hasher},
    ops::Deref,
};

use syntax::{Kind, Name, Node, Role, Span};

use super::{Scope, Variable, frames::Frames};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Key {
    Named(Name),
    /// A computed key, or a position in an array.
    #[default]
    Any,
    /// What `for in` yields: an item of an array, a row of a query, or a key of a struct.
    Element,
}

/// The way into a value, as `user` and `id` in `session.user.id`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Keys {
    keys: [Key; Self::MOST],
    length: u8,
}

impl Keys {
    /// What lies deeper in structs is not followed.
    const MOST: usize = 4;

    pub fn of(keys: &[Key]) -> Option<Self> {
        Self::default().then(keys)
    }

    pub fn one(key: Key) -> Self {
        Self { keys: [key, Key::Any, Key::Any, Key::Any], length: 1 }
    }

    pub fn then(mut self, more: &[Key]) -> Option<Self> {
        let (from, to) = (self.len(), self.len() + more.len());
        self.keys.get_mut(from..to)?.copy_from_slice(more);
        self.length = to as u8;
        Some(self)
    }

    /// Without the first keys.
    pub fn skip(self, count: usize) -> Self {
        Self::of(&self[count.min(self.len())..]).unwrap_or_default()
    }
}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.deref().hash(state);
    }
}

impl Deref for Keys {
    type Target = [Key];

    fn deref(&self) -> &[Key] {
        &self.keys[..usize::from(self.length)]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VariablePath {
    pub variable: Variable,
    pub keys: Keys,
    /// That of the variable's name.
    pub span: Span,
    /// The scope that is written before it.
    pub prefix: Option<Scope>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reference {
    Variable(VariablePath),
    /// A scope as a whole, or with keys of which the first is computed.
    Scope(Scope, Keys),
}

impl Reference {
    pub fn path(self) -> Option<VariablePath> {
        if let Self::Variable(path) = self { Some(path) } else { None }
    }
}

/// The names of a path from its start, before anything is known of what they mean.
#[derive(Clone, Copy)]
pub(super) struct Segments {
    parts: [(Key, Span); Self::MOST],
    length: usize,
}

impl Segments {
    /// `variables.params`, a name, and the keys.
    const MOST: usize = Keys::MOST + 3;

    pub fn new() -> Self {
        Self { parts: Default::default(), length: 0 }
    }

    /// `local.name`, which a parameter is even if it has the name of a scope.
    pub fn local(name: Name, span: Span) -> Option<Self> {
        Self::new().with(Key::Named(Name::new("local")), span)?.with(Key::Named(name), span)
    }

    fn push(&mut self, key: Key, span: Span) -> Option<()> {
        *self.parts.get_mut(self.length)? = (key, span);
        self.length += 1;
        Some(())
    }

    pub fn with(mut self, key: Key, span: Span) -> Option<Self> {
        self.push(key, span).map(|()| self)
    }

    pub fn of(node: Node) -> Option<Self> {
        let (mut segments, mut node) = (Self::new(), node);
        while node.kind() != Kind::Identifier {
            match node.kind() {
                Kind::Member => segments.push(Key::Named(node.key()), node.name_span())?,
                Kind::Index => {
                    let (key, span) = key_of(node.child(Role::Key)?);
                    segments.push(key, span)?
                }
                _ => return None,
            }
            node = node.child(Role::Receiver)?;
        }
        segments.push(Key::Named(node.key()), node.name_span())?;
        segments.parts[..segments.length].reverse();
        Some(segments)
    }

    /// The same, also of a string such as `"local.x"`. From its first computed part on, any key may be meant.
    pub fn named_by(node: Node) -> Option<Self> {
        let Some(string) = node.as_str() else { return Self::of(node) };
        let (mut segments, mut start) = (Self::new(), string.content_span().start as usize);
        for part in string.raw_content().split('.') {
            let length = part.find(|letter| !syntax::is_word_character(letter)).unwrap_or(part.len());
            let (name, rest) = part.split_at(length);
            let span = Span::new(start, start + length);
            if rest.starts_with('#') {
                return segments.with(Key::Any, span);
            } else if name.is_empty() || name.starts_with(|first: char| first.is_ascii_digit()) {
                return None;
            }
            segments.push(Key::Named(Name::new(name)), span)?;
            if !rest.is_empty() {
                return segments.with(Key::Any, span).filter(|_| rest.starts_with('['));
            }
            start += part.len() + 1;
        }
        Some(segments)
    }

    /// The name that a write to this path makes local: the `x` of `local.x`, or with `var` that of `x`.
    pub fn declared(&self, has_var: bool) -> Option<Name> {
        match self.parts[..self.length] {
            [(Key::Named(first), _), (Key::Named(name), _), ..] if Scope::named(first) == Some(Scope::Local) => {
                Some(name)
            }
            [(Key::Named(name), _), ..] if has_var && Scope::named(name).is_none_or(Scope::can_be_hidden) => Some(name),
            _ => None,
        }
    }

    pub fn resolve(&self, frames: &Frames) -> Option<Reference> {
        let mut parts = &self.parts[..self.length];
        let (first, Span { start: offset, .. }) = *parts.first()?;
        let Key::Named(first) = first else { return Some(Reference::Scope(Scope::Variables, Keys::one(Key::Any))) };
        let is_hidden = |scope: &Scope| scope.can_be_hidden() && frames.declaring(first, offset).is_some();
        let mut prefix = Scope::named(first).filter(|scope| !is_hidden(scope));
        parts = &parts[usize::from(prefix.is_some())..];
        if let (Some(Scope::Variables), [(Key::Named(name), _), rest @ ..]) = (prefix, parts)
            && Scope::named(*name) == Some(Scope::Params)
        {
            (prefix, parts) = (Some(Scope::Params), rest);
        }
        let keys = |parts: &[(Key, Span)]| parts.iter().try_fold(Keys::default(), |keys, (key, _)| keys.then(&[*key]));
        match *parts {
            [(Key::Named(name), span), ref inner @ ..] => {
                let variable = frames.variable(prefix, name, offset);
                Some(Reference::Variable(VariablePath { variable, keys: keys(inner)?, span, prefix }))
            }
            _ => Some(Reference::Scope(prefix?, keys(parts)?)),
        }
    }
}

/// The key that an expression in brackets names, with the span of its name.
pub fn key_of(node: Node) -> (Key, Span) {
    match node.as_str().filter(|string| string.is_literal()) {
        Some(string) => (Key::Named(Name::new(string.raw_content())), string.content_span()),
        None => (Key::Any, node.span()),
    }
}

pub(super) fn reference(node: Node, frames: &Frames) -> Option<Reference> {
    Segments::of(node)?.resolve(frames)
}

pub(super) fn named_reference(node: Node, frames: &Frames) -> Option<Reference> {
    Segments::named_by(node.unquoted())?.resolve(frames)
}
