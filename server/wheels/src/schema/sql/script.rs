//! Splits a script into statements, and keeps only those that may shape a table. Rows and routines are passed over.

use std::io::Read;

use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan};
use syntax::is_one_of;

use super::{
    flavor::Flavor,
    scanner::{Kind, Lexeme, Scanner},
};
use crate::eval::GAP;

/// Starts each comment by which `db dump` lists a migration that the database has had.
pub const APPLIED: &str = "-- Applied migration:";

/// What follows is dropped, and the statement counts as unread.
const MAX_TOKENS: usize = 200_000;
const MAX_STATEMENT_BYTES: usize = 4 << 20;

const KEPT: &[&str] = &[
    "create",
    "alter",
    "drop",
    "rename",
    "exec",
    "execute",
    "call",
    "do",
    "sp_rename",
    "use",
    "set",
    "copy",
    "select",
];
const ROWS: &[&str] = &["insert", "replace", "copy"];
/// SQL Server needs no semicolon between statements. These start one where they start a line.
const LINE_STARTERS: &[&str] =
    &["insert", "update", "delete", "print", "begin", "end", "if", "else", "declare", "commit", "use", "sp_rename"];
/// What may stand between `CREATE` and the kind of thing that it creates.
#[rustfmt::skip]
const MODIFIERS: &[&str] = &[
    "or", "replace", "alter", "global", "local", "temp", "temporary", "unlogged", "virtual", "materialized", "foreign",
    "recursive", "cached", "memory", "force", "algorithm", "definer", "invoker", "sql", "security", "online", "ignore",
    "constraint", "aggregate",
];
const ROUTINES: &[&str] = &["function", "procedure", "proc", "trigger", "event"];

#[derive(Default)]
pub struct Statement {
    /// The first word in lower case.
    pub verb: String,
    /// For `CREATE`, `ALTER` and `DROP`: the kind of thing in lower case, and the position of the token after it.
    pub object: Option<(String, usize)>,
    /// In place of a column, each location has the offset in the script.
    pub tokens: Vec<TokenWithSpan>,
    /// Whether it lacks a closing quote, or is past a limit.
    pub is_broken: bool,
    /// Whether it defines a view, or a table `AS` a query.
    has_query: bool,
    bytes: usize,
    parentheses: usize,
    /// The `BEGIN` and `CASE` of a routine that have not met their `END`.
    blocks: usize,
}

impl Statement {
    pub fn is_about(&self, objects: &[&str]) -> bool {
        self.object.as_ref().is_some_and(|(object, _)| objects.contains(&object.as_str()))
    }

    fn defines(&self) -> bool {
        matches!(self.verb.as_str(), "create" | "alter" | "drop")
    }

    fn is_routine(&self) -> bool {
        self.verb != "drop" && self.is_about(ROUTINES)
    }

    /// Whether words such as `DROP TABLE` mean something else in it.
    fn hides_verbs(&self) -> bool {
        self.is_routine()
            || self.is_about(&["publication", "extension", "default"])
            || matches!(self.verb.as_str(), "grant" | "revoke" | "deny" | "show")
    }
}

pub struct Script<R> {
    pub scanner: Scanner<R>,
    current: Statement,
    keeps_current: bool,
    previous: Kind,
    follows_end: bool,
    follows_on: bool,
    /// The migrations that `db dump` has listed.
    pub versions: Vec<String>,
    pub has_rows: bool,
}

impl<R: Read> Script<R> {
    pub fn new(input: R) -> Self {
        Self {
            scanner: Scanner::new(input),
            current: Statement::default(),
            keeps_current: false,
            previous: Kind::Delimiter,
            follows_end: false,
            follows_on: false,
            versions: Vec::new(),
            has_rows: false,
        }
    }

    pub fn next(&mut self) -> Option<Statement> {
        while let Some(lexeme) = self.scanner.next() {
            if let Some(statement) = self.take(&lexeme) {
                return Some(statement);
            }
        }
        self.finish()
    }

    /// Returns the statement that the lexeme ends, if that is kept.
    fn take(&mut self, lexeme: &Lexeme) -> Option<Statement> {
        let is_member = matches!(self.previous, Kind::Symbol(b'.' | b'@'));
        let mut finished = None;
        match lexeme.kind {
            Kind::LineComment => {
                self.note_version();
                return None;
            }
            Kind::Delimiter if !self.is_in_body() => return self.finish(),
            // As after `DELIMITER`, where a semicolon still parts the statements outside a routine.
            Kind::Symbol(b';') if !self.current.is_routine() => return self.finish(),
            Kind::Unclosed => {
                self.add(lexeme);
                (self.current.is_broken, self.keeps_current) = (true, true);
                return self.finish();
            }
            // A command of the client, such as `\connect`, `.mode` or `:setvar`.
            Kind::Symbol(b'\\' | b'.' | b':') if self.current.verb.is_empty() => {
                self.scanner.rest_of_line();
                return None;
            }
            Kind::Word if !is_member => {
                if lexeme.starts_line && self.is_word(&["go"]) && self.scanner.is_at_line_end() {
                    self.scanner.rest_of_line();
                    return self.finish();
                }
                if self.current.verb.is_empty() && self.is_word(&["delimiter"]) {
                    self.scanner.read_delimiter();
                    return None;
                }
                if self.starts_another(lexeme) {
                    finished = self.close();
                }
                self.follow_word();
            }
            Kind::Symbol(b'(') => self.current.parentheses += 1,
            Kind::Symbol(b')') => self.current.parentheses = self.current.parentheses.saturating_sub(1),
            _ => {}
        }
        if self.keeps_current {
            self.add(lexeme);
        }
        self.follows_end = lexeme.kind == Kind::Word && self.is_word(&["end"]);
        self.follows_on = lexeme.kind == Kind::Word && self.is_word(&["on"]);
        self.previous = lexeme.kind;
        finished
    }

    fn is_word(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.scanner.text.eq_ignore_ascii_case(word.as_bytes()))
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.scanner.text).into_owned()
    }

    fn note_version(&mut self) {
        const MAX_VERSIONS: usize = 100_000;
        let version = self.scanner.text.strip_prefix(APPLIED.as_bytes()).map(<[u8]>::trim_ascii);
        let version = version.filter(|version| version.len() < 100 && self.versions.len() < MAX_VERSIONS);
        self.versions.extend(version.map(|version| String::from_utf8_lossy(version).into_owned()));
    }

    /// Whether a delimiter here belongs to the body of a routine.
    fn is_in_body(&self) -> bool {
        let is_open = self.current.blocks > 0 || self.scanner.flavor == Flavor::SqlServer;
        self.current.is_routine() && self.scanner.delimiter == b";" && is_open
    }

    fn starts_another(&mut self, lexeme: &Lexeme) -> bool {
        let is_in_heading = self.current.defines() && self.current.object.is_none();
        if self.current.verb.is_empty() || is_in_heading || self.current.hides_verbs() {
            return false;
        }
        if self.is_word(&["create"]) {
            return true;
        }
        if self.is_word(&["alter", "drop"]) {
            return self.scanner.is_before(&["table", "view", "procedure", "proc", "function", "trigger"]);
        }
        let is_sql_server = self.scanner.flavor == Flavor::SqlServer;
        if self.current.parentheses > 0 || !(is_sql_server || self.scanner.flavor == Flavor::Unknown) {
            return false;
        }
        if self.is_word(&["exec", "execute"]) {
            return !self.current.defines() || lexeme.starts_line;
        }
        // A query's `CASE` has its own `ELSE` and `END`, and a foreign key has `ON DELETE`.
        if self.current.has_query || (self.follows_on && self.is_word(&["delete", "update"])) {
            return false;
        }
        let is_starter = self.is_word(LINE_STARTERS) || (is_sql_server && self.is_word(&["set", "select"]));
        lexeme.starts_line && is_starter
    }

    fn follow_word(&mut self) {
        if self.current.verb.is_empty() {
            self.current.verb = self.text().to_lowercase();
            self.keeps_current = is_one_of(&self.current.verb, KEPT) || self.current.verb.contains(GAP);
            self.has_rows |= is_one_of(&self.current.verb, ROWS);
        } else if self.current.defines() && self.current.object.is_none() {
            if !self.is_word(MODIFIERS) && self.previous != Kind::Symbol(b'=') {
                self.current.object = Some((self.text().to_lowercase(), self.current.tokens.len() + 1));
                self.current.has_query = self.current.is_about(&["view"]);
                self.scanner.is_in_definition = self.current.is_about(&["table", "view"]);
                self.keeps_current = self.scanner.is_in_definition || self.scanner.text.contains(&0);
            }
        } else if self.current.verb == "create" && self.current.is_about(&["table"]) {
            self.current.has_query |= self.current.parentheses == 0 && self.is_word(&["as"]);
        } else if self.current.is_routine() {
            if self.is_word(&["begin"]) || (self.is_word(&["case"]) && !self.follows_end) {
                self.current.blocks += 1;
            } else if self.is_word(&["end"]) && !self.scanner.is_before(&["if", "loop", "while", "repeat"]) {
                self.current.blocks = self.current.blocks.saturating_sub(1);
            }
        }
    }

    fn add(&mut self, lexeme: &Lexeme) {
        self.current.bytes += self.scanner.text.len();
        if self.current.tokens.len() == MAX_TOKENS || self.current.bytes > MAX_STATEMENT_BYTES {
            self.current.is_broken |= self.current.defines();
            return;
        }
        let token = match lexeme.kind {
            Kind::Word => Token::make_word(&self.text(), None),
            Kind::Quoted => Token::make_word(&self.text(), Some('"')),
            Kind::Number => Token::Number(self.text(), false),
            Kind::String if !self.scanner.is_text_cut() => Token::SingleQuotedString(self.text()),
            Kind::Symbol(b':') if self.previous == lexeme.kind => {
                self.current.tokens.pop();
                Token::DoubleColon
            }
            Kind::Symbol(byte) => symbol(byte),
            _ => Token::Char(GAP),
        };
        let at = |offset: usize| Location::new(lexeme.line.into(), offset as u64);
        self.current.tokens.push(TokenWithSpan::new(token, Span::new(at(lexeme.range.start), at(lexeme.range.end))));
    }

    fn finish(&mut self) -> Option<Statement> {
        self.previous = Kind::Delimiter;
        let statement = self.close()?;
        let is_stdin = |token: &TokenWithSpan| matches!(&token.token, Token::Word(word) if word.value.eq_ignore_ascii_case("stdin"));
        if statement.verb == "copy" && statement.tokens.iter().any(is_stdin) {
            self.scanner.skip_copied_rows();
        }
        Some(statement)
    }

    fn close(&mut self) -> Option<Statement> {
        self.scanner.is_in_definition = false;
        let statement = std::mem::take(&mut self.current);
        std::mem::take(&mut self.keeps_current).then_some(statement)
    }
}

fn symbol(byte: u8) -> Token {
    match byte {
        b'(' => Token::LParen,
        b')' => Token::RParen,
        b'[' => Token::LBracket,
        b']' => Token::RBracket,
        b',' => Token::Comma,
        b'.' => Token::Period,
        b'=' => Token::Eq,
        b'*' => Token::Mul,
        b'/' => Token::Div,
        b'+' => Token::Plus,
        b'-' => Token::Minus,
        b'<' => Token::Lt,
        b'>' => Token::Gt,
        other => Token::Char(other.into()),
    }
}
