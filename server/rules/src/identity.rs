//! What tells one finding from another when lines move and the layout changes.
//!
//! Baselines and the fingerprints of CI reports store these digests, so a change here is a new format.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use syntax::{File, Kind, Node, Role, Span};

use crate::Finding;

/// How much of a statement counts on each side of a finding, so that the far end of a huge one does not.
const STATEMENT_REACH: usize = 500;
/// How much of the code on each side of a statement tells it from an equal one.
const CONTEXT_REACH: usize = 80;
/// How far from an output the tags around it are looked for.
const TAG_REACH: usize = 4096;
/// What formatters add, drop and exchange, besides white space and letter case.
const LAYOUT: &[u8] = b"{};\"'/";

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Serialize)]
pub struct Identity {
    /// In lower case. Empty outside any function.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub function: String,
    /// A digest of the statement and of the reported part of it.
    pub statement: String,
    /// Digests of the code before and after the statement, within its function.
    pub context: [String; 2],
    /// The names of the tags before and after a part of a page, which says too little by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tags: Option<[String; 2]>,
}

impl Identity {
    /// For CI services, which follow a finding from run to run by it. `more` tells equal identities apart.
    pub fn fingerprint(&self, more: &str) -> String {
        digest(&[self.function.as_bytes(), self.statement.as_bytes(), more.as_bytes()], 16)
    }
}

/// A file without its comments and its layout.
pub struct BareCode<'a> {
    file: &'a File,
    bytes: Vec<u8>,
    /// Where each of `bytes` is in the file.
    offsets: Vec<u32>,
    /// In the order of the text.
    nodes: Vec<Node<'a>>,
}

impl<'a> BareCode<'a> {
    pub fn of(file: &'a File) -> Self {
        let mut text = file.text().as_bytes().to_ascii_lowercase();
        file.comments().iter().for_each(|comment| text[comment.range()].fill(b' '));
        let is_code = |byte: &u8| !byte.is_ascii_whitespace() && !LAYOUT.contains(byte);
        let (offsets, bytes) = (0..).zip(text).filter(|(_, byte)| is_code(byte)).unzip();
        Self { file, bytes, offsets, nodes: file.root().descendants().collect() }
    }

    pub fn identity(&self, finding: Span) -> Identity {
        let node = self.node_at(finding);
        let (own, statement) = self.statement_around(node);
        let is_in_page = own.is_some_and(|own| matches!(own.kind(), Kind::Output | Kind::Text));
        let function = node.and_then(|node| node.self_and_ancestors().find(|it| it.kind() == Kind::Function));
        let body = function.and_then(|function| function.child(Role::Body));
        let scope = body.map_or(0..self.bytes.len(), |body| self.range(body.span()));

        let reported = self.range(finding);
        let whole = statement.map_or(reported.clone(), |span| self.range(span));
        let near = overlap(&whole, reported.start.saturating_sub(STATEMENT_REACH)..reported.start + STATEMENT_REACH);
        let before = overlap(&scope, whole.start.saturating_sub(CONTEXT_REACH)..whole.start);
        let after = overlap(&scope, whole.end..whole.end + CONTEXT_REACH);
        Identity {
            function: function.map(|function| function.name().to_lowercase()).unwrap_or_default(),
            statement: digest(&[&self.bytes[overlap(&near, reported)], &self.bytes[near]], 6),
            context: [before, after].map(|side| digest(&[&self.bytes[side]], 3)),
            tags: is_in_page.then(|| self.tags_around(finding)),
        }
    }

    /// A short digest of each statement, sorted, with none twice.
    pub fn statements(&self) -> Vec<String> {
        let statements = self.nodes.iter().filter(|node| node.is_statement() || is_in_long_chain(**node));
        let mut digests: Vec<_> = statements.map(|node| digest(&[&self.bytes[self.range(head(*node))]], 4)).collect();
        digests.sort();
        digests.dedup();
        digests
    }

    /// A finding with no extent is about the whole file.
    fn node_at(&self, finding: Span) -> Option<Node<'a>> {
        let begun = self.nodes.partition_point(|node| node.span().start <= finding.start);
        let last = self.nodes[..begun].last().filter(|_| !finding.is_empty())?;
        last.self_and_ancestors().find(|node| finding.start < node.span().end)
    }

    /// The statement, and the part of the file that stands for it. Page text has no part: it changes too often.
    fn statement_around(&self, node: Option<Node<'a>>) -> (Option<Node<'a>>, Option<Span>) {
        let mut path = node.into_iter().flat_map(Node::self_and_ancestors);
        let Some(statement) = path.find(|node| node.is_statement() || is_in_long_chain(*node)) else {
            return (None, None);
        };
        match path.find(|node| node.kind() == Kind::Tag && node.is_named("query")) {
            Some(query) => (Some(query), Some(query.span())),
            None => (Some(statement), (statement.kind() != Kind::Text).then(|| head(statement))),
        }
    }

    fn range(&self, span: Span) -> Range<usize> {
        let position = |offset: u32| self.offsets.partition_point(|own| *own < offset);
        position(span.start)..position(span.end)
    }

    fn tags_around(&self, span: Span) -> [String; 2] {
        let (text, span) = (self.file.text().as_bytes(), span.range());
        let before = &text[span.start.saturating_sub(TAG_REACH)..span.start];
        let after = &text[span.end..text.len().min(span.end + TAG_REACH)];
        let name = |rest: &[u8]| {
            let letters = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'/');
            letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect()
        };
        let last = memchr::memrchr(b'<', before).map(|start| name(&before[start + 1..]));
        let next = memchr::memchr(b'<', after).map(|start| name(&after[start + 1..]));
        [last, next].map(Option::unwrap_or_default)
    }
}

/// Each call in a chain such as that of `mapper()` is a statement to its reader.
fn is_in_long_chain(node: Node) -> bool {
    let is_call = |node: &Node| node.kind() == Kind::Call;
    if !is_call(&node) {
        return false;
    }
    let earlier = std::iter::successors(node.child(Role::Receiver), |link| link.child(Role::Receiver));
    let later = node.self_and_ancestors().take_while(|link| link.role() == Role::Receiver).filter_map(Node::parent);
    earlier.take_while(is_call).chain(later.take_while(is_call)).nth(1).is_some()
}

/// A statement up to the first one inside it.
fn head(statement: Node) -> Span {
    let receiver = statement.child(Role::Receiver).filter(|_| is_in_long_chain(statement));
    let start = receiver.map_or(statement.span().start, |receiver| receiver.span().end);
    let own = statement.children().filter(|child| Some(child.id()) != receiver.map(Node::id));
    let mut inside = own.flat_map(|child| std::iter::once(child).chain(child.descendants()));
    let first = inside.find(|node| node.is_statement() || node.kind() == Kind::Block);
    Span { start, end: first.map_or(statement.span().end, |first| first.span().start).max(start) }
}

/// Always within `outer`.
fn overlap(outer: &Range<usize>, other: Range<usize>) -> Range<usize> {
    other.start.clamp(outer.start, outer.end)..other.end.clamp(outer.start, outer.end)
}

fn digest(parts: &[&[u8]], length: usize) -> String {
    let hash = Sha256::digest(parts.join(&b'\n'));
    hex::encode(&hash[..length])
}

/// A finding as a baseline stores it.
#[derive(Debug, Clone, Deserialize, Serialize)]
pub struct Entry {
    pub rule: String,
    /// The start of what was reported.
    pub text: String,
    /// Format version 1 has none.
    #[serde(flatten)]
    pub identity: Option<Identity>,
}

impl Entry {
    pub fn new(finding: &Finding, identity: Identity) -> Self {
        let text = finding.text().lines().next().unwrap_or_default().trim().chars().take(60).collect();
        Self { rule: finding.rule.into(), text, identity: Some(identity) }
    }
}
