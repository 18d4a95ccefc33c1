//! The parser: recursive descent over script and tags, as Lucee 6 and 7 read them.

mod attributes;
mod components;
mod control;
mod functions;
mod islands;
mod lexer;
mod lists;
mod markup;
mod operands;
mod operators;
mod parser;
mod recovery;
mod repair;
mod script_tags;
mod start_tags;
mod statements;
mod strings;
mod tags;
mod tree;

use lexer::TokenKind;
use parser::Parser;
use repair::{Clues, Layout, Repair};
use tree::Tree;

use crate::{File, Kind, LineIndex, MAX_BYTES, Problem, Skipped, Span, SyntaxError, error};
/// A broken file is read again at most this often, each time with one more guess at what was left open.
const MAX_REPAIRS: usize = 12;

/// What a text is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Page text with tags, as in a `.cfm` file.
    Page,
    /// A component in script or in tags, as in a `.cfc` file.
    Component,
    /// Statements, as in a `.cfs` file.
    Script,
}

impl Dialect {
    pub fn of(path: &str) -> Self {
        match path.rsplit_once('.') {
            Some((_, extension)) if extension.eq_ignore_ascii_case("cfc") => Self::Component,
            Some((_, extension)) if extension.eq_ignore_ascii_case("cfs") => Self::Script,
            _ => Self::Page,
        }
    }
}

/// Broken code gives what could be read, with [`File::errors`]. Text past a limit gives [`File::skipped`].
pub fn parse(text: &str, dialect: Dialect) -> File {
    if text.len() > MAX_BYTES {
        return File::unparsed(Skipped::TooLarge);
    }
    let mut reading = Reading::of(text, dialect, &[]);
    if !reading.errors.is_empty() {
        reading = repaired(reading, text, dialect);
    } else if dialect == Dialect::Component && reading.is_script && mentions(text, &["cf", "/cf"]) {
        reading.errors.extend(error_as_tags(text));
    }
    let nodes = match reading.refusal {
        Some(reason) => Err(reason),
        None => reading.tree.into_preorder().ok_or(Skipped::TooDeep),
    };
    let mut file = match nodes {
        Ok(nodes) => File {
            comments: reading.comments.into(),
            code: reading.code.into(),
            errors: error::causes(reading.errors, text).into(),
            ..File::new(text, nodes)
        },
        Err(reason) => return File { text: text.into(), ..File::unparsed(reason) },
    };
    if dialect == Dialect::Component && file.component().is_none() && file.errors.is_empty() {
        let message = "Expected a component or an interface in a `.cfc` file.";
        file.errors = [SyntaxError::new(Problem::NoComponent, Span::default(), message)].into();
    }
    file
}

/// One pass over a text.
struct Reading {
    is_script: bool,
    tree: Tree,
    comments: Vec<Span>,
    code: Vec<Span>,
    errors: Vec<SyntaxError>,
    clues: Clues,
    refusal: Option<Skipped>,
}

impl Reading {
    fn of(text: &str, dialect: Dialect, repairs: &[Repair]) -> Self {
        let mut parser = Parser::new(text, repairs);
        let root = parser.mark_at(0);
        let start = Span::new(0, text.len() - text.trim_start_matches('\u{feff}').len());
        parser.take(start);
        let is_script = dialect == Dialect::Script || (dialect == Dialect::Component && is_script(&parser));
        if is_script {
            parser.script(|_| false);
            if parser.at(TokenKind::OpenComment) {
                parser.open_comment(parser.token.start());
            }
        } else {
            parser.leave_code(start);
            parser.page();
        }
        parser.tree.add(root, Kind::File, text.len());
        let Parser { tree, comments, code, errors, clues, refusal, .. } = parser;
        Self { is_script, tree, comments, code, errors, clues, refusal }
    }

    /// The errors and the lines that they spoil. One error may stand for half a file that was read as strings.
    fn harm(&self, lines: &LineIndex) -> u64 {
        let spoiled = |damage: Span| lines.line(damage.end as usize) - lines.line(damage.start as usize) + 1;
        // In lines. An end tag that is not yet typed is usual beside an open quote, and speaks less against a repair.
        let weight = |error: &SyntaxError| if error.problem == Problem::UnclosedTag { 1 } else { 8 };
        let harm = self.errors.iter().map(|error| weight(error) + u64::from(spoiled(error.damage))).sum();
        if self.refusal.is_some() { u64::MAX } else { harm }
    }
}

/// Whether a component's file is in script. Any text may stand before the first tag of one that is not.
fn is_script(parser: &Parser) -> bool {
    match parser.token.kind {
        TokenKind::Less => false,
        TokenKind::Word if parser.at_component() || parser.at_word("import") || parser.at_word("pageencoding") => true,
        _ => !mentions(parser.text, &["cfcomponent", "cfinterface", "cffunction", "cfscript"]),
    }
}

/// Whether one of the words follows a `<` anywhere.
fn mentions(text: &str, words: &[&str]) -> bool {
    let mut after_brackets = memchr::memchr_iter(b'<', text.as_bytes()).map(|bracket| &text[bracket + 1..]);
    after_brackets.any(|rest| words.iter().any(|word| lexer::starts_with(rest, word)))
}

/// Lucee first reads a `.cfc` file with `<cf` in it as tags, and does not try it as script if that fails.
fn error_as_tags(text: &str) -> Option<SyntaxError> {
    let first = Reading::of(text, Dialect::Page, &[]).errors.into_iter().min_by_key(|error| error.span)?;
    let message = format!(
        "{} Lucee looks for tags in every `.cfc` file, even in script's comments and strings. \
         Break this one up, as in `\"<\" & \"cf\"`.",
        first.message
    );
    Some(SyntaxError { problem: Problem::Other, damage: first.span, message, ..first })
}

/// Of the repairs for each error, keeps the best, unless it does more harm than there was.
fn repaired(mut best: Reading, text: &str, dialect: Dialect) -> Reading {
    let lines = LineIndex::new(text);
    let (mut kept, mut tried) = (Vec::new(), Vec::new());
    while tried.len() < MAX_REPAIRS {
        let layout = Layout { text, lines: &lines, clues: &best.clues, comments: &best.comments };
        let Some(mut repairs) = layout.next_repairs(&best.errors, &tried) else { break };
        repairs.truncate(MAX_REPAIRS - tried.len());
        tried.extend(&repairs);
        let attempt = |repair| (repair, Reading::of(text, dialect, &[kept.as_slice(), &[repair]].concat()));
        let attempts = repairs.into_iter().map(attempt).filter(|(_, reading)| !reading.errors.is_empty());
        if let Some((repair, reading)) = attempts.min_by_key(|(_, reading)| reading.harm(&lines))
            && reading.harm(&lines) <= best.harm(&lines)
        {
            kept.push(repair);
            best = reading;
        }
    }
    best
}
