//! From tree-sitter's trees to our nodes. A work list stands in for recursion, so depth costs no stack.

mod declarations;
mod expressions;
mod markup;
mod statements;

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tree_sitter::{Language, Node as Ts, ParseOptions, ParseState, Parser, Tree, TreeCursor};
use tree_sitter_cfml::{LANGUAGE_CFML, LANGUAGE_CFSCRIPT};

use crate::node::{Implied, Raw};
use crate::{File, Kind, Role, Skipped, Span};

/// Larger text is not parsed.
pub const MAX_BYTES: usize = 8 * 1024 * 1024;
/// Code nested deeper becomes one [`Kind::Unknown`] node and an error. The links of a chain do not count.
pub const MAX_NESTING: u32 = 250;
const MAX_CHAIN: u32 = 5000;
const DEADLINE: Duration = Duration::from_secs(2);

/// Parses a `.cfc` or `.cfm` file. Broken code gives what could be read, with [`File::errors`].
pub fn parse(text: &str) -> File {
    if text.len() > MAX_BYTES {
        return File::unparsed(Skipped::TooLarge);
    }
    let root = Raw::new(Kind::File, Span::new(0, text.len()));
    let mut builder = Builder {
        text,
        parser: Parser::new(),
        deadline: Instant::now() + DEADLINE,
        nodes: vec![root],
        comments: Vec::new(),
        errors: Vec::new(),
    };
    let place = Place { parent: 0, nesting: 0, chain: 0, in_output: false };
    match builder.embed(Embedded::Document, root.span, Role::Item, place) {
        Some(()) => builder.finish(),
        None => File { text: text.into(), ..File::unparsed(Skipped::TooSlow) },
    }
}

/// Text that needs a parse of its own, because the grammar around it leaves it opaque.
#[derive(Clone, Copy, PartialEq)]
enum Embedded {
    Document,
    Script,
    /// The SQL string of `queryExecute`.
    Expression,
    /// Page text with tags in it: an HTML comment, or the body of `cfsavecontent` or `cfxml`.
    Markup,
    /// The same where `#expression#` always counts: the body of `cfquery`.
    Output,
}

/// Work that is still to do.
enum Item<'t> {
    Lower(Ts<'t>, Role),
    Made(Raw, Vec<Item<'t>>),
    Embed(Embedded, Span, Role),
    /// Items that take the place of a node which leaves none of its own.
    Splice(Vec<Item<'t>>),
}

impl<'t> Item<'t> {
    fn new(kind: Kind, span: Span, children: Vec<Item<'t>>) -> Self {
        Self::Made(Raw::new(kind, span), children)
    }

    fn leaf(kind: Kind, span: Span) -> Self {
        Self::new(kind, span, Vec::new())
    }

    fn edit(mut self, change: impl FnOnce(&mut Raw)) -> Self {
        if let Self::Made(raw, _) = &mut self {
            change(raw);
        }
        self
    }

    fn named(self, name: Span) -> Self {
        self.edit(|raw| raw.name = name)
    }

    fn marked(self, marked: bool) -> Self {
        self.edit(|raw| raw.marked = marked)
    }

    fn role(self, role: Role) -> Self {
        match self {
            Self::Lower(node, _) => Self::Lower(node, role),
            Self::Embed(embedded, span, _) => Self::Embed(embedded, span, role),
            Self::Splice(items) => Self::Splice(items.into_iter().map(|item| item.role(role)).collect()),
            made => made.edit(|raw| raw.role = role),
        }
    }

    fn implied(name: Implied, span: Span, value: Item<'t>) -> Self {
        Self::new(Kind::Pair, span, vec![value.role(Role::Value)])
            .role(Role::Attribute)
            .edit(|raw| raw.implied = Some(name))
    }

    /// An attribute that script writes as one bare word.
    fn keyword(name: Implied, span: Span) -> Self {
        Self::implied(name, span, Self::leaf(Kind::String, span))
    }
}

#[derive(Clone, Copy)]
struct Place {
    parent: u32,
    nesting: u32,
    chain: u32,
    in_output: bool,
}

struct Builder<'s> {
    text: &'s str,
    parser: Parser,
    deadline: Instant,
    nodes: Vec<Raw>,
    comments: Vec<Span>,
    errors: Vec<Span>,
}

impl Builder<'_> {
    /// Parses a piece of the text and adds its nodes. `None` means that time ran out.
    fn embed(&mut self, embedded: Embedded, span: Span, role: Role, place: Place) -> Option<()> {
        const OPEN: &str = "<cfoutput>";
        let piece = span.of(self.text);
        let wrapped = embedded == Embedded::Output || (embedded == Embedded::Markup && place.in_output);
        let tree = match embedded {
            Embedded::Document => self.tree(LANGUAGE_CFML.into(), piece),
            Embedded::Script | Embedded::Expression => self.tree(LANGUAGE_CFSCRIPT.into(), piece),
            _ if wrapped => {
                self.tree(LANGUAGE_CFML.into(), &format!("{OPEN}{}</cfoutput>", markup::without_html(piece)))
            }
            _ => self.tree(LANGUAGE_CFML.into(), &markup::without_html(piece)),
        }?;
        let mut reader = Reader {
            text: self.text,
            bounds: span,
            prefix: if wrapped { OPEN.len() } else { 0 },
            cursor: tree.walk(),
            comments: Vec::new(),
        };
        let root = tree.root_node();
        reader.find_errors(root, &mut self.errors);
        let items = match embedded {
            Embedded::Script | Embedded::Expression => reader.items(root, role),
            _ => {
                let holder = root.child(0).filter(|first| wrapped && first.kind() == "cf_output_tag").unwrap_or(root);
                let kids = reader.kids(holder);
                reader.markup(&kids, span)
            }
        };
        self.add(&mut reader, items, place)?;
        self.comments.append(&mut reader.comments);
        Some(())
    }

    fn tree(&mut self, language: Language, source: &str) -> Option<Tree> {
        self.parser.set_language(&language).ok()?;
        let deadline = self.deadline;
        let mut in_time =
            |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut in_time);
        self.parser.parse_with_options(&mut read, None, Some(options)).filter(|_| Instant::now() < deadline)
    }

    fn add<'t>(&mut self, reader: &mut Reader<'_, 't>, items: Vec<Item<'t>>, place: Place) -> Option<()> {
        let mut work = vec![(Item::Splice(items), place)];
        while let Some((item, mut place)) = work.pop() {
            match item {
                Item::Lower(node, role) => work.push((reader.lower(node).role(role), place)),
                Item::Splice(items) => work.extend(items.into_iter().rev().map(|item| (item, place))),
                Item::Embed(embedded, span, role) => {
                    // This one does recurse, so it uses up the allowed depth quickly.
                    place.nesting += 20;
                    if place.nesting > MAX_NESTING {
                        self.errors.push(span);
                    } else {
                        self.embed(embedded, span, role, place)?;
                    }
                }
                Item::Made(mut raw, mut children) => {
                    let is_link = matches!(raw.role, Role::Receiver | Role::Left)
                        || (raw.kind, raw.role) == (Kind::If, Role::Else);
                    *(if is_link { &mut place.chain } else { &mut place.nesting }) += 1;
                    if place.nesting > MAX_NESTING || place.chain > MAX_CHAIN {
                        self.errors.push(raw.span);
                        raw.kind = Kind::Unknown;
                        children.clear();
                    }
                    raw.parent = std::mem::replace(&mut place.parent, self.nodes.len() as u32);
                    place.in_output |= raw.kind == Kind::Tag && raw.name.of(self.text).eq_ignore_ascii_case("output");
                    self.nodes.push(raw);
                    work.extend(children.into_iter().rev().map(|child| (child, place)));
                }
            }
        }
        Some(())
    }

    fn finish(mut self) -> File {
        for index in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            node.end = node.end.max(index as u32 + 1);
            let (end, parent) = (node.end, node.parent as usize);
            self.nodes[parent].end = self.nodes[parent].end.max(end);
        }
        for spans in [&mut self.comments, &mut self.errors] {
            spans.sort_unstable();
            spans.dedup();
        }
        File {
            text: self.text.into(),
            calls: (0..).zip(&self.nodes).filter(|(_, node)| node.kind == Kind::Call).map(|(at, _)| at).collect(),
            nodes: self.nodes.into(),
            comments: self.comments.into(),
            errors: self.errors.into(),
            skipped: None,
            lines: OnceLock::new(),
        }
    }
}

/// A child in tree-sitter's tree.
#[derive(Clone, Copy)]
struct Kid<'t> {
    node: Ts<'t>,
    kind: &'t str,
    field: &'t str,
}

fn field<'t>(kids: &[Kid<'t>], name: &str) -> Option<Ts<'t>> {
    kids.iter().find(|kid| kid.field == name).map(|kid| kid.node)
}

/// Reads one tree, which covers `bounds` of the file after `prefix` bytes of our own.
struct Reader<'s, 't> {
    text: &'s str,
    bounds: Span,
    prefix: usize,
    cursor: TreeCursor<'t>,
    comments: Vec<Span>,
}

impl<'t> Reader<'_, 't> {
    fn span(&self, node: Ts) -> Span {
        let place = |offset: usize| {
            let offset = self.bounds.start as usize + offset.saturating_sub(self.prefix);
            self.text.floor_char_boundary(offset.min(self.bounds.end as usize))
        };
        Span::new(place(node.start_byte()), place(node.end_byte()))
    }

    /// Some tokens take in the white space around them.
    fn trim(&self, span: Span) -> Span {
        let text = span.of(self.text);
        let start = span.start as usize + text.len() - text.trim_start().len();
        Span::new(start, start + text.trim().len())
    }

    /// The children, tokens included. Comments are noted and left out.
    fn kids(&mut self, node: Ts<'t>) -> Vec<Kid<'t>> {
        let mut kids = Vec::with_capacity(node.child_count());
        self.cursor.reset(node);
        let mut more = self.cursor.goto_first_child();
        while more {
            let node = self.cursor.node();
            let kind = node.kind();
            let comment = matches!(kind, "comment" | "cf_comment").then(|| self.trim(self.span(node)));
            match comment.filter(|span| kind == "comment" || span.of(self.text).starts_with("<!---")) {
                Some(span) => self.comments.push(span),
                None => kids.push(Kid { node, kind, field: self.cursor.field_name().unwrap_or_default() }),
            }
            more = self.cursor.goto_next_sibling();
        }
        kids
    }

    /// The named children, all in one role.
    fn items(&mut self, node: Ts<'t>, role: Role) -> Vec<Item<'t>> {
        self.kids(node).iter().filter(|kid| kid.node.is_named()).map(|kid| Item::Lower(kid.node, role)).collect()
    }

    /// A node whose children are the listed fields.
    fn with_fields(&self, kind: Kind, node: Ts<'t>, kids: &[Kid<'t>], roles: &[(&str, Role)]) -> Item<'t> {
        let children = kids.iter().filter(|kid| kid.node.is_named()).filter_map(|kid| {
            roles.iter().find(|(field, _)| *field == kid.field).map(|&(_, role)| Item::Lower(kid.node, role))
        });
        Item::new(kind, self.span(node), children.collect())
    }

    fn lower(&mut self, node: Ts<'t>) -> Item<'t> {
        let kind = node.kind();
        (self.expression(node, kind))
            .or_else(|| self.statement(node, kind))
            .or_else(|| self.declaration(node, kind))
            .or_else(|| self.tag(node, kind))
            .unwrap_or_else(|| Item::new(Kind::Unknown, self.span(node), self.items(node, Role::Item)))
    }

    fn find_errors(&mut self, root: Ts<'t>, errors: &mut Vec<Span>) {
        let mut work = vec![root];
        while let Some(node) = work.pop() {
            if !node.has_error() {
                continue;
            }
            let before = work.len();
            if !node.is_error() {
                work.extend(node.children(&mut self.cursor).filter(Ts::has_error));
            }
            if work.len() == before {
                // A token that is missing and has no node of its own is missing at the end.
                let span = self.span(node);
                errors.push(if node.is_error() { span } else { Span { start: span.end, ..span } });
            }
        }
    }
}
