//! `ALTER TABLE`.

use sqlparser::tokenizer::Token;
use syntax::is_one_of;

use super::{
    Reader,
    column::{default_text, sql_type},
    tokens::Tokens,
};
use crate::schema::step::{Change, Edit, Part, TableName};

/// What an action may start with that leaves the columns as they are.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "owner", "enable", "disable", "set", "reset", "check", "nocheck", "validate", "replica", "cluster", "attach",
    "detach", "force", "no", "inherit", "convert", "default", "character", "charset", "collate", "comment", "engine",
    "auto_increment", "algorithm", "lock", "order", "rebuild", "switch", "partition", "reorganize", "coalesce",
    "truncate", "remove", "row_format", "discard", "import",
];
/// What `DROP`, `ALTER` and `RENAME` may be about beside a column.
const OTHER_THINGS: &[&str] =
    &["constraint", "index", "key", "foreign", "check", "partition", "period", "system", "default", "unique"];

/// SQL Server writes `ADD` and `DROP` once for a list.
#[derive(Clone, Copy, PartialEq)]
enum List {
    None,
    Added,
    DroppedColumns,
    DroppedOthers,
}

impl Reader<'_> {
    /// `rest` follows the name.
    pub(super) fn alter(&mut self, table: &TableName, rest: Tokens) {
        let (mut list, mut is_read) = (List::None, true);
        let mut new_name = None;
        for mut action in rest.parts() {
            _ = action.eat("with check") || action.eat("with nocheck");
            let mut changes = Vec::new();
            is_read &= self.action(action, &mut list, &mut changes).is_some();
            for change in changes {
                match change {
                    // The actions after it still use the old name.
                    Change::Rename(_) => new_name = Some(change),
                    _ => self.emit(table, change),
                }
            }
        }
        if !is_read {
            self.emit(table, Change::Unread);
        }
        new_name.into_iter().for_each(|change| self.emit(table, change));
    }

    fn action(&self, mut action: Tokens, list: &mut List, changes: &mut Vec<Change>) -> Option<()> {
        let continued = std::mem::replace(list, List::None);
        if action.eat("add") || (continued == List::Added && continues_additions(action)) {
            *list = List::Added;
            return self.add(action, changes);
        }
        if action.eat("drop") || action.starts_with_any(&["column", "constraint"]) {
            return self.drop(action, list, changes);
        }
        if action.eat("alter") {
            let is_of_column = !is_about_other_thing(action) || is_one_of(action.word(1), &["type", "set", "drop"]);
            return if is_of_column { self.alter_column(action, changes) } else { Some(()) };
        }
        if action.eat("rename") {
            return self.rename(action, changes);
        }
        let renames = action.eat("change");
        if renames || action.eat("modify") {
            action.eat("column");
            action.eat("if exists");
            let old = if renames { Some(self.name(&mut action)?) } else { None };
            let (column, is_read) = self.column(action)?;
            let new = crate::Located { text: column.name.clone(), place: column.place.clone() };
            changes.extend(old.filter(|old| old.text != new.text).map(|old| Change::RenameColumn(old.text, new)));
            changes.push(Change::Redefine(column));
            return is_read.then_some(());
        }
        if matches!(continued, List::DroppedColumns | List::DroppedOthers) && action.0.len() == 1 {
            *list = continued;
            let name = self.name(&mut action)?;
            changes.extend((continued == List::DroppedColumns).then_some(Change::DropColumn(name.text)));
            return Some(());
        }
        (action.starts_with_any(HARMLESS) || *action.get(1) == Token::Eq).then_some(())
    }

    fn add(&self, mut rest: Tokens, changes: &mut Vec<Change>) -> Option<()> {
        if rest.eat("system versioning") || rest.starts_with_any(&["partition"]) {
            return Some(());
        }
        let mut constraint = rest;
        if constraint.eat("constraint") {
            constraint.next();
        }
        // SQL Server's `DEFAULT value FOR column`.
        if constraint.eat("default") {
            let value = constraint.until(&["for"]);
            let name = constraint.eat("for").then(|| self.name(&mut constraint))??;
            changes.push(Change::Edit(name.text, default(value)));
            return Some(());
        }
        rest.eat("column");
        rest.eat("if not exists");
        let (mut parts, mut key, mut is_read) = (Vec::new(), None, true);
        for item in rest.group().map_or(rest, |(items, _)| items).parts() {
            is_read &= self.item(item, &mut parts, &mut key);
        }
        changes.extend(parts.into_iter().filter_map(Part::into_column).map(Change::AddColumn));
        changes.extend(key.map(Change::Key));
        is_read.then_some(())
    }

    fn drop(&self, mut rest: Tokens, list: &mut List, changes: &mut Vec<Change>) -> Option<()> {
        if rest.eat("primary key") {
            changes.push(Change::Key(Vec::new()));
        } else if is_about_other_thing(rest) {
            *list = List::DroppedOthers;
        } else {
            *list = List::DroppedColumns;
            rest.eat("column");
            rest.eat("if exists");
            for mut name in rest.group().map_or(rest, |(names, _)| names).parts() {
                changes.push(Change::DropColumn(self.name(&mut name)?.text));
            }
        }
        Some(())
    }

    fn rename(&self, mut rest: Tokens, changes: &mut Vec<Change>) -> Option<()> {
        if is_about_other_thing(rest) && !rest.word(1).eq_ignore_ascii_case("to") {
            return Some(());
        }
        let is_of_column = rest.eat("column") || rest.word(1).eq_ignore_ascii_case("to");
        if is_of_column {
            let old = self.name(&mut rest).filter(|_| rest.eat("to"))?;
            changes.push(Change::RenameColumn(old.text, self.name(&mut rest)?));
        } else {
            _ = rest.eat("to") || rest.eat("as");
            changes.push(Change::Rename(self.table_name(&mut rest)?.name));
        }
        Some(())
    }

    fn alter_column(&self, mut rest: Tokens, changes: &mut Vec<Change>) -> Option<()> {
        rest.eat("column");
        let name = self.name(&mut { rest })?.text;
        let definition = rest;
        rest.next();
        let edit = if rest.eat("set not null") {
            Edit::Nullable(false)
        } else if rest.eat("drop not null") || rest.eat("set null") {
            Edit::Nullable(true)
        } else if rest.eat("set default") || rest.eat("drop default") {
            default(rest)
        } else if rest.eat("type") || rest.eat("set data type") {
            Edit::Type(sql_type(&mut rest))
        } else if rest.eat("rename to") {
            changes.push(Change::RenameColumn(name, self.name(&mut rest)?));
            return Some(());
        } else if rest.starts_with_any(&["set", "reset", "add", "drop", "restart", "options"]) {
            return Some(());
        } else {
            // SQL Server gives the type and the nullability anew, and keeps the default.
            let (column, is_read) = self.column(definition)?;
            changes.push(Change::Edit(name.clone(), Edit::Nullable(column.nullable)));
            Edit::Type(column.sql_type.filter(|_| is_read)?)
        };
        changes.push(Change::Edit(name, edit));
        Some(())
    }
}

fn default(mut value: Tokens) -> Edit {
    Edit::Default(value.parse(|parser| parser.parse_expr().ok()).as_ref().and_then(default_text))
}

/// A word such as `key` with nothing after it is the name of a column.
fn is_about_other_thing(rest: Tokens) -> bool {
    rest.starts_with_any(OTHER_THINGS) && rest.0.len() > 1
}

/// `comment text` is one more column, and MySQL's `COMMENT 'text'` is an action of its own.
fn continues_additions(mut action: Tokens) -> bool {
    if action.starts_with_any(&["drop", "alter", "rename", "change", "modify"]) || *action.get(1) == Token::Eq {
        return false;
    }
    !action.starts_with_any(HARMLESS) || (action.next().is_some() && sql_type(&mut action).is_common())
}
