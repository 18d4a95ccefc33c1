//! What each call of a migration does to the schema.

use super::{
    Column, Schema, SchemaProblem, SchemaProblemKind, Table,
    builder::{Builder, nullable_argument, reference_suffixes},
    sql::{self, Effect},
};
use crate::{
    Config, Located, Place,
    eval::{Host, Invocation, Reply, Value},
};

pub struct Replay<'a> {
    config: &'a Config,
    on_sqlite: bool,
    builders: Vec<Builder>,
    pub schema: Schema,
}

impl<'a> Replay<'a> {
    pub fn new(config: &'a Config, on_sqlite: bool) -> Self {
        Self { config, on_sqlite, builders: Vec::new(), schema: Schema::default() }
    }

    pub fn end_migration(&mut self, readable: bool) {
        if !readable {
            self.lose_track();
        }
        for builder in std::mem::take(&mut self.builders).into_iter().filter(|builder| readable && builder.waiting) {
            self.report(
                SchemaProblemKind::NeverApplied,
                &builder.table.map(|name| name.text).unwrap_or_default(),
                &builder.place,
            );
        }
    }

    /// Anything may have happened to any table.
    fn lose_track(&mut self) {
        self.schema.complete = false;
        self.schema.tables.iter_mut().for_each(|table| table.complete = false);
    }

    fn report(&mut self, kind: SchemaProblemKind, name: &str, place: &Place) {
        self.schema.problems.push(SchemaProblem { kind, name: name.into(), place: place.clone() });
    }

    /// A name as the migrator writes it to the database.
    fn cased(&self, name: &str) -> String {
        let default = if self.config.at_least(4, 0, 0) { "" } else { "lower" };
        match self.config.settings.text("migratorObjectCase").unwrap_or(default).to_lowercase().as_str() {
            "lower" => name.to_lowercase(),
            "upper" => name.to_uppercase(),
            _ => name.into(),
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.schema.tables.iter().position(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// The table's position. One that no migration created is added with unknown columns.
    fn mention(&mut self, name: &Located) -> usize {
        self.position(&name.text).unwrap_or_else(|| {
            let table =
                Table { name: self.cased(&name.text), columns: Vec::new(), complete: false, place: name.place.clone() };
            self.schema.tables.push(table);
            self.schema.tables.len() - 1
        })
    }

    /// The position of a table that a call is about to change.
    fn changing(&mut self, name: Option<Located>, certain: bool) -> Option<usize> {
        let Some(name) = name else {
            self.lose_track();
            return None;
        };
        if certain && self.schema.complete && self.position(&name.text).is_none() {
            self.report(SchemaProblemKind::UnknownTable, &name.text, &name.place);
        }
        let at = self.mention(&name);
        self.schema.tables[at].complete &= certain;
        Some(at)
    }

    fn put(&mut self, table: usize, mut column: Column, may_replace: bool) {
        column.name = self.cased(&column.name);
        let table = &mut self.schema.tables[table];
        match table.columns.iter_mut().find(|old| old.name.eq_ignore_ascii_case(&column.name)) {
            None => table.columns.push(column),
            Some(old) if may_replace => {
                *old = Column { place: old.place.clone(), primary_key: old.primary_key, ..column }
            }
            Some(_) if table.complete => self.report(SchemaProblemKind::DuplicateColumn, &column.name, &column.place),
            Some(_) => {}
        }
    }

    fn create(&mut self, builder: usize, call: &Invocation) {
        let Builder { table, force, mut keys, columns, complete, .. } = self.take(builder);
        let Some(name) = table else { return self.lose_track() };
        let existing = self.position(&name.text).map(|at| self.schema.tables[at].complete);
        let fails = existing == Some(true) && call.certain && !force;
        if fails {
            self.report(SchemaProblemKind::DuplicateTable, &name.text, &name.place);
        }
        let at = self.mention(&name);
        if call.certain {
            self.schema.tables[at].columns.clear();
            self.schema.tables[at].place = name.place;
        }
        self.schema.tables[at].complete = complete && call.certain && !fails;
        if let [only] = &mut keys[..] {
            // The SQLite adapter leaves NOT NULL off a lone key.
            only.nullable = self.on_sqlite;
        }
        keys.into_iter().chain(columns).for_each(|column| self.put(at, column, false));
    }

    fn change(&mut self, builder: Builder, certain: bool, only_adds: bool) {
        if let Some(at) = self.changing(builder.table, certain && builder.complete) {
            builder.columns.into_iter().for_each(|column| self.put(at, column, !only_adds));
        }
    }

    /// A copy to apply. The builder itself may be used again.
    fn take(&mut self, builder: usize) -> Builder {
        self.builders[builder].waiting = false;
        self.builders[builder].clone()
    }

    fn start_builder(&mut self, call: &mut Invocation) -> Value {
        call.bind("name,force,id,primaryKey");
        let mut builder = Builder::new(call.located("name"), call);
        builder.force = call.name == "changetable" || call.flag("force") == Some(true) || !call.knows("force");
        builder.complete &= call.knows("id,primaryKey");
        let key = call
            .get("primaryKey")
            .map_or(Some(Located { text: "id".into(), place: call.place.clone() }), |_| call.located("primaryKey"));
        key.filter(|_| call.flag("id") != Some(false)).into_iter().for_each(|key| builder.add_key(key, "integer"));
        self.builders.push(builder);
        Value::Handle(self.builders.len() - 1)
    }

    fn add_or_change_column(&mut self, call: &mut Invocation) {
        let names = if self.config.at_least(4, 0, 2) { "columnName,columnNames" } else { "columnName" };
        let first =
            if call.name == "addcolumn" { format!("columnType,{names}") } else { format!("{names},columnType") };
        call.bind(&format!("table,{first},afterColumn,referenceName,default,{},limit", nullable_argument(self.config)));
        let mut builder = Builder::new(call.located("table"), call);
        let kind = call.text("columnType").unwrap_or_default().to_lowercase();
        builder.add(if kind == "reference" { "references" } else { &kind }, call, self.config);
        self.change(builder, call.certain, call.name == "addcolumn" || call.flag("addColumns") == Some(true));
    }

    /// Renames the column, or removes it.
    fn move_column(&mut self, call: &Invocation, old: Option<Located>, new: Option<Located>) {
        let known = call.certain && old.is_some() && call.knows("newColumnName,referenceName");
        let (Some(at), Some(old)) = (self.changing(call.located("table"), known), old) else { return };
        let new = new.map(|new| (self.cased(&new.text), new.place));
        let table = &mut self.schema.tables[at];
        match (table.columns.iter().position(|column| old.is(&column.name)), new) {
            (Some(column), Some(new)) => (table.columns[column].name, table.columns[column].place) = new,
            (Some(column), None) if known => drop(table.columns.remove(column)),
            (None, _) if table.complete => self.report(SchemaProblemKind::UnknownColumn, &old.text, &old.place),
            _ => {}
        }
    }

    /// Reports the columns of an index or of a record that the table lacks.
    fn expect_columns(&mut self, table: usize, call: &Invocation) {
        let names = match call.name.as_str() {
            "addindex" => call.items("columnNames/columnName"),
            "addrecord" | "updaterecord" => {
                let is_value = |name: &&String| !["table", "where"].iter().any(|own| name.eq_ignore_ascii_case(own));
                let named = call.arguments.iter().filter_map(|it| Some((it.name.as_ref().filter(is_value)?, it)));
                named.map(|(name, argument)| Located { text: name.clone(), place: argument.place() }).collect()
            }
            _ => Vec::new(),
        };
        for name in names.iter().filter(|name| project::is_identifier(&name.text)) {
            let table = &self.schema.tables[table];
            if table.complete && table.column(&name.text).is_none() {
                self.report(SchemaProblemKind::UnknownColumn, &name.text, &name.place);
            }
        }
    }

    fn drop_table(&mut self, name: Option<Located>, certain: bool) {
        match name.map(|name| self.position(&name.text)) {
            Some(Some(at)) if certain => drop(self.schema.tables.remove(at)),
            Some(Some(at)) => self.schema.tables[at].complete = false,
            Some(None) => {}
            None => self.lose_track(),
        }
    }

    fn rename_table(&mut self, call: &Invocation) {
        let Some(new) = call.located("newName") else { return self.lose_track() };
        match self.changing(call.located("oldName"), call.certain) {
            Some(at) if call.certain => {
                (self.schema.tables[at].name, self.schema.tables[at].place) = (self.cased(&new.text), new.place)
            }
            _ => drop(self.changing(Some(new), false)),
        }
    }

    fn raw_sql(&mut self, call: &mut Invocation) {
        call.bind("sql");
        let Some(argument) = call.get("sql") else { return };
        let (Value::Text(text) | Value::Partial(text)) = &argument.value else { return self.lose_track() };
        let located = |text| Some(Located { text, place: argument.place() });
        for effect in sql::effects(text) {
            match effect {
                Effect::Touches(table) => drop(self.changing(located(table), false)),
                Effect::Drops(table) => self.drop_table(located(table), call.certain),
                Effect::Anything => self.lose_track(),
            }
        }
    }

    fn migration_call(&mut self, call: &mut Invocation) -> Option<Value> {
        match call.name.as_str() {
            "createtable" | "changetable" => return Some(self.start_builder(call)),
            "addcolumn" | "changecolumn" => self.add_or_change_column(call),
            "renamecolumn" => {
                call.bind("table,columnName,newColumnName");
                self.move_column(call, call.located("columnName"), call.located("newColumnName"));
            }
            "removecolumn" => {
                call.bind(if self.config.at_least(4, 0, 2) {
                    "table,columnName,columnNames,referenceName"
                } else {
                    "table,columnName,referenceName"
                });
                let suffix = reference_suffixes(self.config).0;
                let reference =
                    call.located("referenceName").map(|name| Located { text: name.text + suffix, place: name.place });
                self.move_column(call, reference.or(call.located("columnName/columnNames")), None);
            }
            "droptable" | "dropview" => {
                call.bind("name");
                self.drop_table(call.located("name"), call.certain);
            }
            "createview" => {
                call.bind("name");
                self.changing(call.located("name"), false);
                return Some(Value::Handle(usize::MAX));
            }
            "renametable" => {
                call.bind("oldName,newName");
                self.rename_table(call);
            }
            "addindex" | "addrecord" | "updaterecord" | "removerecord" | "addreference" | "addforeignkey" => {
                call.bind("table");
                if call.certain && call.located("table").is_some() {
                    self.changing(call.located("table"), true).into_iter().for_each(|at| self.expect_columns(at, call));
                }
            }
            "evaluate" | "invoke" | "$include" => self.lose_track(),
            _ => return None,
        }
        Some(Value::Unknown)
    }
}

impl Host for Replay<'_> {
    fn call(&mut self, call: &mut Invocation) -> Reply {
        match (call.receiver.clone(), call.name.clone().as_str()) {
            (Some(Value::Handle(builder)), method) => {
                match method {
                    // The builder of a view.
                    _ if builder >= self.builders.len() => {}
                    "create" => self.create(builder, call),
                    "change" => {
                        call.bind("addColumns");
                        let builder = self.take(builder);
                        self.change(builder, call.certain, call.flag("addColumns") == Some(true));
                    }
                    _ => self.builders[builder].add(method, call, self.config),
                }
                return Reply::Value(Value::Handle(builder));
            }
            (_, "execute" | "$execute" | "queryexecute" | "$query" | "setsql" | "new query") => self.raw_sql(call),
            (Some(_), "create" | "change") if call.arguments.is_empty() && !self.builders.is_empty() => {
                self.builders.iter_mut().for_each(|builder| builder.waiting = false);
                self.lose_track();
            }
            (None, _) => {
                if let Some(value) = self.migration_call(call) {
                    return Reply::Value(value);
                }
            }
            _ => {}
        }
        for argument in &call.arguments {
            match argument.value {
                Value::Handle(at) => self
                    .builders
                    .get_mut(at)
                    .into_iter()
                    .for_each(|builder| (builder.complete, builder.waiting) = (false, false)),
                Value::This => self.lose_track(),
                _ => {}
            }
        }
        Reply::Unhandled
    }
}
