//! Page text, and how the tags in it nest. HTML is text like any other.
//!
//! Whether `<cfhttp>` has a body shows only when its end tag comes, or does not. So the open tags are a list here, and
//! not calls of a function.

use memchr::{memchr, memchr2, memchr3};

use super::lexer;
use super::parser::{Context, Parser};
use super::repair::Repair;
use super::start_tags::Ending;
use super::tags::{Body, TagFacts};
use super::tree::Mark;
use crate::{Kind, Problem, Role, Span, SyntaxError, is_one_of};

pub const FENCE: &str = "```";

/// The tags in whose body `#` opens an expression.
const EVALUATING_TAGS: &[&str] = &["output", "query", "mail"];

struct OpenTag {
    mark: Mark,
    /// Without `cf`. It is `if` for each of the branches of one.
    name: Span,
    facts: TagFacts,
    body: Mark,
    evaluates: bool,
    branch: Branch,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    First,
    ElseIf,
    Else,
}

impl Parser<'_> {
    pub fn page(&mut self) {
        self.markup(false);
    }

    pub fn markup(&mut self, is_island: bool) {
        let mut open: Vec<OpenTag> = Vec::new();
        let (mut text_start, mut offset) = (self.offset(), self.offset());
        while self.refusal.is_none() {
            let evaluates = open.last().is_some_and(|tag| tag.evaluates);
            offset = self.next_sign(offset, evaluates, is_island);
            let rest = self.text.get(offset..self.limit).unwrap_or_default();
            if let Some(length) = self.plain_length(offset, rest) {
                offset += length;
                continue;
            }
            self.page_text(Span::new(text_start, offset));
            self.apply_repairs(&mut open, offset);
            match rest.as_bytes() {
                [b'#', ..] => self.page_output(offset),
                [b'<', b'!', ..] => self.page_comment(offset),
                [b'<', b'/', ..] => self.end_tag(offset, &mut open),
                [b'<', ..] => self.tag(offset, &mut open),
                _ => break,
            }
            (text_start, offset) = (self.offset(), self.offset());
        }
        self.previous = Span::new(offset, offset);
        self.abandon(&mut open, 0, offset);
    }

    /// Ends the open tags that were found to have no end tag, where their indentation ends them.
    fn apply_repairs(&mut self, open: &mut Vec<OpenTag>, offset: usize) {
        for repair in self.repairs {
            if let Repair::Unclosed { open: start, end } = *repair
                && end <= offset
                && let Ok(position) = open.binary_search_by_key(&start, |tag| tag.mark.start)
            {
                self.leave_code(Span::new(offset, offset));
                self.abandon(open, position, offset);
            }
        }
    }

    /// The next character that may begin something else than text.
    fn next_sign(&self, offset: usize, evaluates: bool, is_island: bool) -> usize {
        let rest = self.text.as_bytes().get(offset..self.limit).unwrap_or_default();
        let length = match (evaluates, is_island) {
            (false, false) => memchr(b'<', rest),
            (true, false) => memchr2(b'<', b'#', rest),
            (false, true) => memchr2(b'<', b'`', rest),
            (true, true) => memchr3(b'<', b'#', b'`', rest),
        };
        offset + length.unwrap_or(rest.len())
    }

    /// How much of `rest` is text after all, if it begins with text.
    fn plain_length(&self, offset: usize, rest: &str) -> Option<usize> {
        match rest.as_bytes() {
            [b'#', b'#', ..] => Some(2),
            [b'`', ..] if rest.starts_with(FENCE) => rest[FENCE.len()..].starts_with(FENCE).then_some(2 * FENCE.len()),
            [] | [b'#', ..] | [b'<', b'!', b'-', b'-', b'-', ..] => None,
            [b'<', b'/', ..] if self.tag_name(offset + 2).is_some() => None,
            [b'<', ..] if self.tag_name(offset + 1).is_some() => None,
            _ => Some(1),
        }
    }

    fn page_text(&mut self, span: Span) {
        if !span.of(self.text).trim_start().is_empty() {
            self.leaf(Kind::Text, span);
        }
    }

    fn page_output(&mut self, start: usize) {
        let context = Context { in_hash: true, in_tag: true, ..Context::default() };
        self.isolated(start, |parser| parser.output(start, context));
    }

    fn page_comment(&mut self, start: usize) {
        let Some(length) = lexer::tag_comment_length(&self.text.as_bytes()[start..]) else {
            return self.open_comment(start);
        };
        self.leave_code(Span::new(start, start + length));
        self.comments.push(self.previous);
    }

    fn tag(&mut self, start: usize, open: &mut Vec<OpenTag>) {
        let Some(name) = self.tag_name(start + 1) else { return };
        let word = name.of(self.text);
        let mut facts = TagFacts::of(word).unwrap_or(TagFacts::UNKNOWN);
        if facts.kind == Kind::If && !word.eq_ignore_ascii_case("if") {
            return self.else_tag(start, name, facts, open);
        }
        self.check_place(Span::new(start, name.end as usize), facts.kind, open);
        let mark = self.mark_at(start);
        let ending = self.start_tag(mark, name, facts);
        // Inside a transaction, one with an action acts on that.
        let has_action = word.eq_ignore_ascii_case("transaction") && self.attribute_text(mark.node, "action").is_some();
        if has_action && self.find_open(open, word).is_some() {
            facts.body = Body::Never;
        }
        let has_body = ending == Ending::Open && facts.body != Body::Never;
        if has_body && word.eq_ignore_ascii_case("script") {
            self.tree.truncate(mark.node);
            return self.script_body(Span::new(start, name.end as usize));
        }
        let evaluates = open.last().is_some_and(|outer| outer.evaluates) || self.begins_evaluation(mark, word, facts);
        if facts.kind != Kind::Assign && !(has_body && facts.body == Body::Required) {
            self.finish_tag(mark, name, facts.kind);
        }
        if has_body {
            open.push(OpenTag {
                mark,
                name,
                facts,
                body: self.mark_at(self.offset()),
                evaluates,
                branch: Branch::First,
            });
        }
    }

    fn begins_evaluation(&self, mark: Mark, name: &str, facts: TagFacts) -> bool {
        let has_output =
            || self.attribute_text(mark.node, "output").is_some_and(|own| is_one_of(own, &["true", "yes", "1"]));
        is_one_of(name, EVALUATING_TAGS) || (matches!(facts.kind, Kind::Function | Kind::Component) && has_output())
    }

    /// Reports a tag that has a meaning only inside another, and is not there.
    fn check_place(&mut self, start: Span, kind: Kind, open: &[OpenTag]) {
        let (parent, is_inside) = match kind {
            Kind::Case => ("switch", self.find_open(open, "switch").is_some()),
            Kind::Finally => ("try", self.find_open(open, "try").is_some()),
            Kind::Catch => ("try", matches!(self.innermost_required(open), Some(Kind::Try | Kind::Catch))),
            Kind::Parameter => ("function", self.innermost_required(open) == Some(Kind::Function)),
            _ => return,
        };
        if !is_inside {
            self.misplaced(start, format!("Expected this tag directly inside `<cf{parent}>`."));
        }
    }

    fn misplaced(&mut self, span: Span, message: String) {
        self.report(SyntaxError { damage: span, ..SyntaxError::new(Problem::MisplacedTag, span, message) });
    }

    /// The position of the innermost open tag of this name.
    fn find_open(&mut self, open: &[OpenTag], name: &str) -> Option<usize> {
        let found = open.iter().rposition(|tag| tag.name.of(self.text).eq_ignore_ascii_case(name));
        self.spend((open.len() - found.unwrap_or(0)) / 8);
        found
    }

    fn innermost_required(&mut self, open: &[OpenTag]) -> Option<Kind> {
        let found = open.iter().rposition(|tag| tag.facts.body == Body::Required);
        self.spend((open.len() - found.unwrap_or(0)) / 8);
        Some(open[found?].facts.kind)
    }

    fn else_tag(&mut self, start: usize, name: Span, facts: TagFacts, open: &mut Vec<OpenTag>) {
        let outer = self.find_open(open, "if").filter(|&outer| open[outer].branch != Branch::Else);
        let Some(outer) = outer else {
            let message = "Expected a `<cfif>` that is still open, and has no `<cfelse>` yet, before this tag.";
            self.misplaced(Span::new(start, name.end as usize), message.into());
            let mark = self.mark_at(start);
            self.start_tag(mark, name, facts);
            self.finish(mark, Kind::Unknown);
            return;
        };
        self.leave_code(Span::new(start, start));
        self.abandon(open, outer + 1, start);
        self.tree.add(open[outer].body, Kind::Block, start).role = Role::Then;
        let mark = self.mark_at(start);
        self.start_tag(mark, name, facts);
        let branch = if name.of(self.text).eq_ignore_ascii_case("else") { Branch::Else } else { Branch::ElseIf };
        open.push(OpenTag { mark, body: self.mark_at(self.offset()), branch, ..open[outer] });
    }

    fn end_tag(&mut self, start: usize, open: &mut Vec<OpenTag>) {
        let Some(name) = self.tag_name(start + 2) else { return };
        let (word, span) = (name.of(self.text), Span::new(start, name.end as usize));
        let own = self.find_open(open, word).filter(|_| !self.is_repaired_stray(start));
        self.leave_code(Span::new(start, start));
        match own {
            Some(own) => self.abandon(open, own + 1, start),
            None if TagFacts::of(word).is_some_and(|facts| facts.body == Body::Never) => {
                self.misplaced(span, format!("`<cf{word}>` has no body, so no end tag is expected."));
            }
            None => {
                let written = &span.of(self.text)["</".len()..];
                self.misplaced(span, format!("This tag ends nothing. Expected a `<{written}>` before it."));
            }
        }
        self.finish_end_tag(span);
        if own.is_some() {
            let tag = self.close(open, start);
            self.clues.add_tags(tag.start, name, Some(start));
        }
    }

    pub fn finish_end_tag(&mut self, tag: Span) {
        let after = self.text[tag.end as usize..].trim_ascii_start();
        if after.starts_with('>') {
            return self.leave_code(Span::new(tag.start as usize, self.text.len() - after.len() + 1));
        }
        let message = format!("Expected `>` after `{}`.", tag.of(self.text));
        self.report(SyntaxError { damage: tag, ..SyntaxError::new(Problem::Other, tag, message) });
        self.leave_code(tag);
    }

    /// Ends the open tags from a position on, whose end tags will not come.
    fn abandon(&mut self, open: &mut Vec<OpenTag>, first: usize, end: usize) {
        while let Some(tag) = open.get(first..).and_then(<[_]>::last) {
            if tag.facts.body != Body::Required {
                open.pop();
                continue;
            }
            let name = tag.name;
            let start = self.close(open, end).start;
            self.clues.add_tags(start, name, None);
            // Its lone hashes may lie after the place where it was meant to end.
            let evaluates = is_one_of(name.of(self.text), EVALUATING_TAGS);
            let follows = |error: &mut SyntaxError| {
                evaluates && error.problem == Problem::UnclosedHash && error.span.start > name.start
            };
            let misread_end = self.errors.extract_if(.., follows).map(|error| error.damage.end).max();
            self.unclosed_tag(Span::new(start, name.end as usize), misread_end.unwrap_or(name.end));
        }
    }

    pub fn unclosed_tag(&mut self, start: Span, damage_end: u32) {
        let message = format!("This tag is never closed. Expected `</{}>`.", &start.of(self.text)["<".len()..]);
        let damage = Span { end: damage_end.max(start.end), ..start };
        self.report(SyntaxError { damage, ..SyntaxError::new(Problem::UnclosedTag, start, message) });
    }

    /// Finishes the innermost open tag, with all its branches, and returns where it began.
    fn close(&mut self, open: &mut Vec<OpenTag>, body_end: usize) -> Mark {
        let mut tag = open.pop().expect("a tag is open");
        if tag.facts.body == Body::Optional {
            // It was finished without a body.
            tag.body.node -= 1;
            self.spend((self.tree.len() - tag.body.node) / 8);
            self.tree.unwrap(tag.body.node);
        }
        match tag.facts.kind {
            Kind::If => return self.close_branches(tag, open, body_end),
            Kind::Function => tag.body.node = self.tree.hoist(tag.body.node, Kind::Parameter, Role::Parameter),
            Kind::Try => self.check_handlers(&tag),
            _ => {}
        }
        if tag.facts.kind != Kind::Component {
            self.tree.add(tag.body, Kind::Block, body_end).role = Role::Body;
        }
        self.finish_tag(tag.mark, tag.name, tag.facts.kind);
        tag.mark
    }

    fn check_handlers(&mut self, tag: &OpenTag) {
        if !self.tree.since(tag.body.node).iter().any(|node| matches!(node.kind, Kind::Catch | Kind::Finally)) {
            let start = Span::new(tag.mark.start, tag.name.end as usize);
            self.misplaced(start, "Expected a `<cfcatch>` or a `<cffinally>` inside this tag.".into());
        }
    }

    fn close_branches(&mut self, mut tag: OpenTag, open: &mut Vec<OpenTag>, body_end: usize) -> Mark {
        self.tree.add(tag.body, Kind::Block, body_end).role = Role::Then;
        while tag.branch != Branch::First {
            if tag.branch == Branch::ElseIf {
                self.tree.add(tag.mark, Kind::If, body_end);
            }
            self.set_role(Role::Else);
            tag = open.pop().expect("a branch follows another");
        }
        self.finish(tag.mark, Kind::If);
        tag.mark
    }
}
