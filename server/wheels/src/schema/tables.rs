//! The tables, as steps change them one by one.

use std::collections::HashSet;

use super::{
    step::{Change, Edit, Part, Step, TableName},
    table::{Column, Table, TableOrigin},
};
use crate::{FastMap, Located, Place};

/// No database allows more in one table.
const MAX_COLUMNS: usize = 4096;
/// Of the tables and columns that all steps make together. Later steps count as unread.
const MAX_MADE: usize = 1_000_000;

#[derive(Clone)]
pub struct Tables {
    /// By name in lower case, after any namespace.
    by_key: FastMap<String, Table>,
    /// The key of the first table of each name that has a namespace.
    keys: FastMap<String, String>,
    /// The keys of the tables that took the columns of the one with this key.
    heirs: FastMap<String, Vec<String>>,
    /// The keys of those that may be complete, so that losing track again and again stays cheap.
    trusted: Vec<String>,
    made: usize,
    /// Each step that may have changed any table.
    pub lost: Vec<Place>,
    /// What is given to the tables that the coming steps touch.
    pub origin: TableOrigin,
}

impl Tables {
    pub fn new(origin: TableOrigin) -> Self {
        let (by_key, keys, heirs) = Default::default();
        Self { by_key, keys, heirs, trusted: Vec::new(), made: 0, lost: Vec::new(), origin }
    }

    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    pub fn get(&self, name: &TableName) -> Option<&Table> {
        self.by_key.get(&self.find(name))
    }

    /// The key of the table that a name means. SQL may give its namespace in one place and not in another.
    fn find(&self, name: &TableName) -> String {
        let (exact, bare) = (key_of(name), name.name.text.to_lowercase());
        match name.namespace {
            _ if self.by_key.contains_key(&exact) => exact,
            Some(_) if self.by_key.contains_key(&bare) => bare,
            None => self.keys.get(&bare).filter(|key| self.by_key.contains_key(*key)).cloned().unwrap_or(exact),
            Some(_) => exact,
        }
    }

    /// A step that is not `certain` removes nothing, and leaves its table incomplete.
    pub fn apply(&mut self, step: &Step, certain: bool) {
        let (name, change) = match step {
            Step::On(name, _) if self.made > MAX_MADE => return self.lose_track(&name.name.place),
            Step::On(name, change) => (name, change),
            // In a file this is a broken statement, which no database would have run.
            Step::Anything(place) if self.origin == TableOrigin::File => return self.note_lost(place),
            Step::Anything(place) => return self.lose_track(place),
        };
        // A script that makes tables of one name in two namespaces says each time which it means.
        let is_exact = self.origin == TableOrigin::File && matches!(change, Change::Create { .. } | Change::Drop);
        let key = if is_exact { key_of(name) } else { self.find(name) };
        match change {
            Change::Drop if certain || !self.by_key.contains_key(&key) => drop(self.by_key.remove(&key)),
            Change::Rename(new) => self.rename(&key, name, new, certain),
            Change::Create { parts, if_absent } => self.create(&key, name, parts, *if_absent, certain),
            _ => {
                if matches!(change, Change::AddColumn(_) | Change::RenameColumn(..) | Change::Unread) {
                    self.doubt_heirs(&key);
                }
                self.made += 1;
                let table = self.mention(&key, name);
                table.complete &= certain;
                change_table(table, change, &name.name.place, certain);
            }
        }
    }

    fn note_lost(&mut self, place: &Place) {
        const MAX_NAMED: usize = 1000;
        if self.lost.len() < MAX_NAMED {
            self.lost.push(place.clone());
        }
    }

    fn lose_track(&mut self, place: &Place) {
        self.note_lost(place);
        for key in std::mem::take(&mut self.trusted) {
            self.by_key.get_mut(&key).into_iter().for_each(|table| table.complete = false);
        }
    }

    /// Whether a new column reaches a view or a child table depends on the database.
    fn doubt_heirs(&mut self, key: &str) {
        for heir in self.heirs.remove(key).unwrap_or_default() {
            self.by_key.get_mut(&heir).into_iter().for_each(|table| table.complete = false);
        }
    }

    /// A table that nothing has created is added with unknown columns.
    fn mention(&mut self, key: &str, name: &TableName) -> &mut Table {
        if name.namespace.is_some() {
            self.keys.entry(name.name.text.to_lowercase()).or_insert_with(|| key.into());
        }
        let table = self.by_key.entry(key.into()).or_insert_with(|| Table {
            name: name.name.text.clone(),
            namespace: name.namespace.clone(),
            columns: Vec::new(),
            complete: false,
            origin: self.origin,
            unread: None,
            place: name.name.place.clone(),
        });
        if table.origin != self.origin {
            table.origin = TableOrigin::Both;
        }
        table
    }

    fn create(&mut self, key: &str, name: &TableName, parts: &[Part], if_absent: bool, certain: bool) {
        let (mut columns, mut complete) = (Vec::new(), certain);
        for part in parts {
            match part {
                Part::Column(column) => columns.push(column.clone()),
                Part::AllOf(_) if columns.len() > MAX_COLUMNS => {}
                Part::AllOf(other) => {
                    self.heirs.entry(self.find(other)).or_default().push(key.into());
                    complete &= self.get(other).is_some_and(|other| other.complete);
                    columns.extend(self.get(other).iter().flat_map(|other| other.columns.iter().cloned()));
                }
            }
        }
        self.made += 1 + columns.len().max(parts.len());
        let existed = self.by_key.contains_key(key);
        let table = self.mention(key, name);
        if existed && if_absent && table.complete {
            return;
        }
        let replaces = certain && !(existed && if_absent);
        if replaces {
            (table.columns, table.unread, table.place) = (Vec::new(), None, name.name.place.clone());
        }
        table.complete = complete && replaces;
        columns.into_iter().for_each(|column| add_column(table, column));
        self.trusted.push(key.into());
    }

    fn rename(&mut self, key: &str, old: &TableName, new: &Located, certain: bool) {
        let table = self.mention(key, old);
        table.complete &= certain;
        let new = TableName { namespace: table.namespace.clone(), name: new.clone() };
        let new_key = key_of(&new);
        self.made += 1;
        match certain.then(|| self.by_key.remove(key)).flatten() {
            Some(table) => {
                let Located { text: name, place } = new.name.clone();
                self.by_key.insert(new_key.clone(), Table { name, place, ..table });
                self.mention(&new_key, &new);
                self.trusted.push(new_key);
            }
            None => self.mention(&new_key, &new).complete = false,
        }
    }

    /// Adds what the migrations say of a table to what the file says. The file's own columns stay as they are.
    pub fn absorb(&mut self, migrated: Table, takes_columns: bool) {
        let name = Located { text: migrated.name.clone(), place: migrated.place.clone() };
        let key = self.find(&TableName { namespace: migrated.namespace.clone(), name });
        let Some(table) = self.by_key.get_mut(&key) else {
            if takes_columns {
                self.trusted.push(key.clone());
                self.by_key.insert(key, migrated);
            }
            return;
        };
        table.origin = TableOrigin::Both;
        for column in migrated.columns {
            match table.column_mut(&column.name) {
                // A migration knows a date or a boolean that SQLite stores as text or as a number.
                Some(own)
                    if !column.kind.is_empty()
                        && own.sql_type.as_ref().is_some_and(|it| it.may_store(&column.kind)) =>
                {
                    own.kind = column.kind
                }
                None if takes_columns => add_column(table, column),
                _ => {}
            }
        }
    }

    /// A table keeps its namespace in its name only where another one has the name alone.
    pub fn into_list(self) -> Vec<Table> {
        let mut tables: Vec<_> = self.by_key.into_iter().collect();
        tables.sort_by(|(one, _), (other, _)| one.cmp(other));
        tables.sort_by_cached_key(|(_, table)| (table.name.to_ascii_lowercase(), table.namespace.is_some()));
        let mut tables: Vec<_> = tables.into_iter().map(|(_, table)| table).collect();
        for alike in tables.chunk_by_mut(|one, other| one.name.eq_ignore_ascii_case(&other.name)) {
            let [first, others @ ..] = alike else { continue };
            for other in others {
                // Nothing says which of two namespaces the app uses.
                let has_more = other.columns.iter().any(|column| first.column(&column.name).is_none());
                first.complete &= first.namespace.is_none() || !has_more;
                other.name = format!("{}.{}", other.namespace.as_deref().unwrap_or_default(), other.name);
            }
        }
        tables.sort_by_cached_key(|table| table.name.to_ascii_lowercase());
        tables
    }
}

fn key_of(name: &TableName) -> String {
    match &name.namespace {
        Some(namespace) => format!("{namespace}.{}", name.name.text).to_lowercase(),
        None => name.name.text.to_lowercase(),
    }
}

fn add_column(table: &mut Table, column: Column) {
    if table.columns.len() == MAX_COLUMNS {
        table.complete = false;
        table.unread.get_or_insert(column.place);
    } else if table.column(&column.name).is_none() {
        table.columns.push(column);
    }
}

fn change_table(table: &mut Table, change: &Change, place: &Place, certain: bool) {
    match change {
        Change::AddColumn(column) => add_column(table, column.clone()),
        Change::Redefine(column) => match table.column_mut(&column.name) {
            Some(old) => {
                let (place, primary_key) = (old.place.clone(), old.primary_key || column.primary_key);
                *old = Column { place, primary_key, is_redefined: true, ..column.clone() };
            }
            None => add_column(table, column.clone()),
        },
        Change::Edit(name, edit) => match (table.column_mut(name), edit.clone()) {
            (Some(column), Edit::Nullable(nullable)) => column.nullable = nullable,
            (Some(column), Edit::Default(default)) => column.default = default,
            (Some(column), Edit::Type(sql_type)) => column.set_type(sql_type),
            (None, _) => {}
        },
        Change::RenameColumn(old, new) => {
            let is_free = new.is(old) || table.column(&new.text).is_none();
            if let Some(column) = table.column_mut(old).filter(|_| is_free) {
                (column.name, column.place) = (new.text.clone(), new.place.clone());
            }
        }
        Change::DropColumn(name) if certain => table.columns.retain(|column| !column.name.eq_ignore_ascii_case(name)),
        Change::Key(names) => {
            let names: HashSet<_> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
            for column in &mut table.columns {
                column.primary_key = names.contains(&column.name.to_ascii_lowercase());
                column.nullable &= !column.primary_key;
            }
        }
        Change::Unread => {
            table.complete = false;
            table.unread.get_or_insert_with(|| place.clone());
        }
        _ => {}
    }
}
