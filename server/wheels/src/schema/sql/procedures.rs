//! Statements that run other code: `EXEC`, `CALL` and `DO`.

use std::ops::Range;

use sqlparser::tokenizer::{Token, TokenWithSpan};
use syntax::is_one_of;

use super::{Purpose, Reader, tokens::Tokens};
use crate::{Located, eval::GAP, schema::step::Change};

/// SQL Server's procedures for comments.
const HARMLESS: &[&str] = &["sp_addextendedproperty", "sp_updateextendedproperty", "sp_dropextendedproperty"];

impl Reader<'_> {
    /// `rest` starts with the procedure's name, or with the code.
    pub(super) fn run(&mut self, mut rest: Tokens, first: &TokenWithSpan) {
        let is_named = matches!(rest.get(0), Token::Word(_)) && !rest.starts_with_any(&["language", "immediate"]);
        let procedure = is_named.then(|| self.table_name(&mut rest)).flatten().map(|it| it.name.text.to_lowercase());
        let is_followed = match procedure.as_deref() {
            Some("sp_rename") => self.sp_rename(rest).is_some(),
            Some("sp_executesql") | None => self.run_string(rest).is_some(),
            Some(other) => is_one_of(other, HARMLESS),
        };
        if !is_followed && self.purpose == Purpose::Migration {
            self.lose_track(first);
        }
    }

    /// Follows code that is one plain string.
    fn run_string(&mut self, rest: Tokens) -> Option<()> {
        let is_joined = rest.0.iter().any(|it| matches!(it.token, Token::Plus | Token::Char('|')));
        let (token, code) = rest.0.iter().find_map(|token| Some((token, string(token)?)))?;
        if is_joined || self.is_nested {
            return None;
        }
        let (start, outer) = (token.span.start, self.locate);
        let locate = |name: &str, range: Range<usize>, line: u32| {
            let offset = start.column as usize;
            outer(name, offset + range.start..offset + range.end, (start.line as u32).saturating_add(line - 1))
        };
        let (purpose, namespace, flavor) = (self.purpose, self.namespace.clone(), self.flavor);
        Reader { purpose, locate: &locate, on_step: self.on_step, namespace, flavor, is_nested: true }
            .script(code.as_bytes());
        Some(())
    }

    /// `sp_rename 'table.old', 'new', 'COLUMN'`, or `sp_rename 'old', 'new'` for a table.
    fn sp_rename(&mut self, rest: Tokens) -> Option<()> {
        let mut arguments = rest.parts().map(|part| part.0.last().and_then(|token| Some((token, string(token)?))));
        let ((old_token, old), (new_token, new)) = (arguments.next()??, arguments.next()??);
        if old.contains(GAP) || new.contains(GAP) {
            return None;
        }
        let located = |text: &str, token| {
            let text = text.trim_matches(['[', ']']);
            Located { text: text.into(), place: self.place(text, token) }
        };
        let mut path: Vec<_> = old.split('.').map(|name| located(name, old_token)).collect();
        let is_of_column = match arguments.next() {
            Some(kind) if kind?.1.eq_ignore_ascii_case("column") => true,
            Some(kind) if !kind?.1.eq_ignore_ascii_case("object") => return Some(()),
            // Without a kind, `a.b` is a column unless `a` is the usual schema.
            kind => kind.is_none() && path.len() > 1 && !path[path.len() - 2].is("dbo"),
        };
        let new = located(new, new_token);
        let change = if is_of_column { Change::RenameColumn(path.pop()?.text, new) } else { Change::Rename(new) };
        let name = path.pop()?;
        let table = self.qualified(path.pop().map(|qualifier| qualifier.text), name);
        self.emit(&table, change);
        Some(())
    }
}

fn string(token: &TokenWithSpan) -> Option<&str> {
    if let Token::SingleQuotedString(text) = &token.token { Some(text) } else { None }
}
