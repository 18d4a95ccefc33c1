//! What a script of SQL does to tables and their columns.

mod alter;
mod column;
mod create;
mod flavor;
mod procedures;
mod scanner;
mod script;
mod select;
#[cfg(test)]
mod tests;
mod tokens;

use std::{
    io::{self, Read},
    ops::Range,
};

use flavor::Flavor;
pub use script::APPLIED;
use script::{Script, Statement};
use sqlparser::tokenizer::{Token, TokenWithSpan};
use tokens::Tokens;

use super::step::{Change, Step, TableName};
use crate::{Located, Place, eval::GAP};

/// Gives the place of a name, from its text, its bytes in the script and its line there.
pub type Locate<'a> = &'a dyn Fn(&str, Range<usize>, u32) -> Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It describes a database. The procedures and the computed SQL that it runs are taken to make no table.
    Description,
    Migration,
}

/// What a script holds beside its steps.
pub struct Summary {
    pub versions: Vec<String>,
    pub has_rows: bool,
    pub failure: Option<io::Error>,
}

pub fn read(input: impl Read, purpose: Purpose, locate: Locate, on_step: &mut dyn FnMut(Step)) -> Summary {
    Reader { purpose, locate, on_step, namespace: None, flavor: Flavor::Unknown, is_nested: false }.script(input)
}

struct Reader<'a> {
    purpose: Purpose,
    locate: Locate<'a>,
    on_step: &'a mut dyn FnMut(Step),
    /// The database or schema that `USE` or `SET search_path` has chosen.
    namespace: Option<String>,
    flavor: Flavor,
    /// Whether the script is a string inside another one.
    is_nested: bool,
}

impl Reader<'_> {
    fn script(&mut self, input: impl Read) -> Summary {
        let mut script = Script::new(input);
        // A string that SQL Server runs is too short to show whose it is.
        if self.flavor == Flavor::SqlServer {
            script.scanner.flavor = self.flavor;
        }
        self.flavor = script.scanner.flavor;
        while let Some(statement) = script.next() {
            self.statement(&statement);
        }
        Summary { versions: script.versions, has_rows: script.has_rows, failure: script.scanner.failure }
    }

    fn statement(&mut self, statement: &Statement) {
        let mut all = Tokens(&statement.tokens);
        let Some(first) = all.next() else { return };
        if let Some((object, after)) = statement.object.as_ref().filter(|_| statement.is_about(&["table", "view"])) {
            let (heading, rest) = statement.tokens.split_at(statement.tokens.len().min(*after));
            let has = |word: &str| (0..heading.len()).any(|at| Tokens(heading).word(at).eq_ignore_ascii_case(word));
            if !has("temp") && !has("temporary") {
                self.definition(statement, object == "view", Tokens(rest), first);
            }
            return;
        }
        let is_computed = statement.verb.contains(GAP) || statement.object.iter().any(|(it, _)| it.contains(GAP));
        match statement.verb.as_str() {
            _ if statement.is_broken || is_computed => self.lose_track(first),
            "rename" => self.rename_tables(all, first),
            "use" => self.choose_namespace(all),
            "set" if all.eat("search_path") && all.next().is_some() => self.choose_namespace(all),
            "select" if !self.is_nested => self.select_into(all),
            "exec" | "execute" | "call" | "do" => self.run(all, first),
            "sp_rename" => self.run(Tokens(&statement.tokens), first),
            _ => {}
        }
    }

    fn definition(&mut self, statement: &Statement, is_view: bool, mut rest: Tokens, first: &TokenWithSpan) {
        let if_absent = rest.eat("if not exists");
        rest.eat("if exists");
        rest.eat("only");
        if statement.verb == "drop" {
            for mut part in rest.parts() {
                match self.table_name(&mut part) {
                    Some(table) => self.emit(&table, Change::Drop),
                    None => self.lose_track(first),
                }
            }
            return;
        }
        let Some(table) = self.table_name(&mut rest) else { return self.lose_track(first) };
        match statement.verb.as_str() {
            "create" => self.create(&table, rest, is_view, if_absent),
            _ if is_view && (rest.starts_with_any(&["as", "with"]) || *rest.get(0) == Token::LParen) => {
                self.create(&table, rest, is_view, false)
            }
            _ => self.alter(&table, rest),
        }
        if statement.is_broken {
            self.emit(&table, Change::Unread);
        }
    }

    fn rename_tables(&mut self, mut rest: Tokens, first: &TokenWithSpan) {
        if rest.eat("user") {
            return;
        }
        _ = rest.eat("table") || rest.eat("tables");
        rest.eat("if exists");
        for mut part in rest.parts() {
            let old = self.table_name(&mut part).filter(|_| part.eat("to"));
            match old.zip(self.table_name(&mut part)) {
                Some((old, new)) => self.emit(&old, Change::Rename(new.name)),
                None => self.lose_track(first),
            }
        }
    }

    fn choose_namespace(&mut self, mut rest: Tokens) {
        if self.purpose == Purpose::Description {
            let is_default = |name: &Located| name.text.is_empty() || name.is("public") || name.is("$user");
            self.namespace = self.name(&mut rest).filter(|name| !is_default(name)).map(|name| name.text);
        }
    }

    fn emit(&mut self, table: &TableName, change: Change) {
        // SQL Server's temporary tables.
        if !table.name.text.starts_with('#') {
            (self.on_step)(Step::On(table.clone(), change));
        }
    }

    fn lose_track(&mut self, at: &TokenWithSpan) {
        let place = self.place("", at);
        (self.on_step)(Step::Anything(place));
    }

    fn place(&self, name: &str, token: &TokenWithSpan) -> Place {
        let (start, end) = (token.span.start, token.span.end);
        (self.locate)(name, start.column as usize..end.column as usize, start.line as u32)
    }

    /// `None` also for one that is computed. SQLite takes a string for a name.
    fn name(&self, tokens: &mut Tokens) -> Option<Located> {
        const MAX_NAME_BYTES: usize = 512;
        let text = match tokens.get(0) {
            Token::Word(word) => &word.value,
            Token::SingleQuotedString(text) => text,
            _ => return None,
        };
        let token = tokens.next().filter(|_| !text.contains(GAP) && text.len() <= MAX_NAME_BYTES)?;
        Some(Located { text: text.clone(), place: self.place(text, token) })
    }

    fn table_name(&self, tokens: &mut Tokens) -> Option<TableName> {
        let (mut qualifier, mut name) = (None, self.name(tokens));
        while tokens.eat_token(&Token::Period) {
            qualifier = std::mem::replace(&mut name, self.name(tokens));
        }
        Some(self.qualified(qualifier.map(|qualifier| qualifier.text), name?))
    }

    fn qualified(&self, qualifier: Option<String>, name: Located) -> TableName {
        let namespace = match qualifier {
            Some(qualifier) if qualifier.eq_ignore_ascii_case("public") => None,
            Some(qualifier) if !syntax::is_one_of(&qualifier, &["dbo", "main"]) => Some(qualifier),
            _ => self.namespace.clone(),
        };
        TableName { namespace, name }
    }
}
