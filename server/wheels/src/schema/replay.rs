//! What each call of a migration does to the schema.

use std::{ops::Range, sync::Arc};

use syntax::Span;

use super::{
    builder::{Builder, is_of_plugin, nullable_argument, reference_suffixes},
    sql::{self, Purpose},
    step::{Change, Part, Step},
    table::{Column, Table, TableOrigin},
    tables::Tables,
    whole::{Schema, SchemaProblem, SchemaProblemKind},
};
use crate::{
    Config, Located, Place, Snapshot,
    eval::{self, Argument, Host, Invocation, Reply, Value},
};

/// What the migrations do, and what that makes of an empty database.
pub struct History {
    pub migrations: Vec<Migration>,
    pub schema: Arc<Schema>,
}

pub struct Migration {
    pub version: String,
    /// Each with whether it is taken for certain, and is known in full.
    pub steps: Vec<(Step, bool)>,
}

impl History {
    pub fn of(snapshot: &Snapshot) -> Self {
        let files = snapshot.migrations();
        snapshot.sources(&files.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
        let mut replay = Replay {
            config: &snapshot.config(),
            on_sqlite: snapshot.may_run_on_sqlite(),
            builders: Vec::new(),
            tables: Tables::new(TableOrigin::Migrations),
            steps: Vec::new(),
            problems: Vec::new(),
        };
        let mut migrations = Vec::new();
        for file in files {
            let readable = eval::run_function(snapshot, &snapshot.class(&file.path), "up", &mut replay);
            replay.end_migration(&file.path, readable);
            migrations.push(Migration { version: file.version, steps: std::mem::take(&mut replay.steps) });
        }
        Self { schema: Arc::new(Schema::of(replay.tables, !migrations.is_empty(), replay.problems)), migrations }
    }
}

struct Replay<'a> {
    config: &'a Config,
    on_sqlite: bool,
    builders: Vec<Builder>,
    tables: Tables,
    /// Those of the migration that is being followed.
    steps: Vec<(Step, bool)>,
    problems: Vec<SchemaProblem>,
}

impl Replay<'_> {
    fn end_migration(&mut self, path: &str, readable: bool) {
        if !readable {
            self.lose_track(&Place { path: path.into(), span: Span::default(), line: 1 });
        }
        for builder in std::mem::take(&mut self.builders).into_iter().filter(|builder| readable && builder.waiting) {
            self.report(
                SchemaProblemKind::NeverApplied,
                &builder.table.map(|name| name.text).unwrap_or_default(),
                &builder.place,
            );
        }
    }

    fn take_step(&mut self, step: Step, certain: bool) {
        self.tables.apply(&step, certain);
        self.steps.push((step, certain));
    }

    fn apply(&mut self, table: &Located, change: Change, certain: bool) {
        self.take_step(Step::On(self.cased_name(table).into(), change), certain);
    }

    /// Anything may have happened to any table.
    fn lose_track(&mut self, place: &Place) {
        self.take_step(Step::Anything(place.clone()), false);
    }

    fn report(&mut self, kind: SchemaProblemKind, name: &str, place: &Place) {
        self.problems.push(SchemaProblem { kind, name: name.into(), place: place.clone() });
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

    fn cased_name(&self, name: &Located) -> Located {
        Located { text: self.cased(&name.text), place: name.place.clone() }
    }

    fn table(&self, name: &Located) -> Option<&Table> {
        self.tables.get(&name.clone().into())
    }

    /// Whether the table surely has the column. `None` if not all its columns are known.
    fn has_column(&self, table: &Located, column: &str) -> Option<bool> {
        self.table(table).filter(|table| table.complete).map(|table| table.column(column).is_some())
    }

    /// Notes the table that a call is about to change, and gives its name back unless that is computed.
    fn changing(&mut self, name: Option<Located>, certain: bool, place: &Place) -> Option<Located> {
        let Some(name) = name else {
            self.lose_track(place);
            return None;
        };
        if certain && self.tables.lost.is_empty() && self.table(&name).is_none() {
            self.report(SchemaProblemKind::UnknownTable, &name.text, &name.place);
        }
        self.apply(&name, Change::Mention, certain);
        Some(name)
    }

    fn create(&mut self, builder: usize, call: &Invocation) {
        let Builder { table, force, mut keys, columns, complete, .. } = self.take(builder);
        let Some(name) = table else { return self.lose_track(&call.place) };
        let fails = self.table(&name).is_some_and(|table| table.complete) && call.certain && !force;
        if fails {
            self.report(SchemaProblemKind::DuplicateTable, &name.text, &name.place);
        }
        if let [only] = &mut keys[..] {
            // The SQLite adapter leaves NOT NULL off a lone key.
            only.nullable = self.on_sqlite;
        }
        let complete = complete && call.certain && !fails;
        let (mut parts, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for column in keys.into_iter().chain(columns) {
            let column = Column { name: self.cased(&column.name), ..column };
            if !seen.insert(column.name.to_lowercase()) && complete {
                self.report(SchemaProblemKind::DuplicateColumn, &column.name, &column.place);
            }
            parts.push(Part::Column(column));
        }
        self.apply(&name, Change::Create { parts, if_absent: false }, call.certain);
        self.apply(&name, Change::Mention, complete);
    }

    fn change(&mut self, builder: Builder, certain: bool, only_adds: bool) {
        let certain = certain && builder.complete;
        let Some(table) = self.changing(builder.table, certain, &builder.place) else { return };
        for column in builder.columns {
            let column = Column { name: self.cased(&column.name), ..column };
            let exists = self.table(&table).is_some_and(|table| table.column(&column.name).is_some());
            if only_adds && self.has_column(&table, &column.name) == Some(true) {
                self.report(SchemaProblemKind::DuplicateColumn, &column.name, &column.place);
            }
            let is_new = only_adds || (!exists && self.has_column(&table, &column.name).is_some());
            self.apply(&table, if is_new { Change::AddColumn(column) } else { Change::Redefine(column) }, certain);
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
        let after = if is_of_plugin(self.config) { "" } else { "afterColumn," };
        call.bind(&format!("table,{first},{after}referenceName,default,{},limit", nullable_argument(self.config)));
        let mut builder = Builder::new(call.located("table"), call);
        let kind = call.text("columnType").unwrap_or_default().to_lowercase();
        builder.add(if kind == "reference" { "references" } else { &kind }, call, self.config);
        self.change(builder, call.certain, call.name == "addcolumn" || call.flag("addColumns") == Some(true));
    }

    /// Renames the column, or removes it.
    fn move_column(&mut self, call: &Invocation, old: Option<Located>, new: Option<Located>) {
        let known = call.certain && old.is_some() && call.knows("newColumnName,referenceName");
        let (Some(table), Some(old)) = (self.changing(call.located("table"), known, &call.place), old) else { return };
        if self.has_column(&table, &old.text) == Some(false) {
            self.report(SchemaProblemKind::UnknownColumn, &old.text, &old.place);
        }
        let change = match new {
            Some(new) => Change::RenameColumn(old.text, self.cased_name(&new)),
            None => Change::DropColumn(old.text),
        };
        self.apply(&table, change, known);
    }

    /// Reports the columns of an index or of a record that the table lacks.
    fn expect_columns(&mut self, table: &Located, call: &Invocation) {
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
            if self.has_column(table, &name.text) == Some(false) {
                self.report(SchemaProblemKind::UnknownColumn, &name.text, &name.place);
            }
        }
    }

    fn rename_table(&mut self, call: &Invocation) {
        let Some(new) = call.located("newName") else { return self.lose_track(&call.place) };
        match self.changing(call.located("oldName"), call.certain, &call.place) {
            Some(old) => self.apply(&old, Change::Rename(self.cased_name(&new)), call.certain),
            None => self.apply(&new, Change::Mention, false),
        }
    }

    fn raw_sql(&mut self, call: &mut Invocation) {
        call.bind("sql");
        let Some(argument) = call.get("sql") else { return };
        let (Value::Text(text) | Value::Partial(text)) = &argument.value else { return self.lose_track(&call.place) };
        let locate = |name: &str, range: Range<usize>, _| place_in(argument, name, range.start);
        sql::read(text.as_bytes(), Purpose::Migration, &locate, &mut |step| self.take_step(step, call.certain));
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
                match call.located("name") {
                    Some(name) => self.apply(&name, Change::Drop, call.certain),
                    None => self.lose_track(&call.place),
                }
            }
            "createview" => {
                call.bind("name");
                self.changing(call.located("name"), false, &call.place);
                return Some(Value::Handle(usize::MAX));
            }
            "renametable" => {
                call.bind("oldName,newName");
                self.rename_table(call);
            }
            "addindex" | "addrecord" | "updaterecord" | "removerecord" | "addreference" | "addforeignkey" => {
                call.bind("table");
                if call.certain && call.located("table").is_some() {
                    let table = self.changing(call.located("table"), true, &call.place);
                    table.iter().for_each(|table| self.expect_columns(table, call));
                }
            }
            "evaluate" | "invoke" | "$include" => self.lose_track(&call.place),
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
                self.lose_track(&call.place);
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
                Value::This => self.lose_track(&call.place),
                _ => {}
            }
        }
        Reply::Unhandled
    }
}

/// Where a name of the SQL is written. Escapes and computed parts shift it from its `offset` in the value.
fn place_in(argument: &Argument, name: &str, offset: usize) -> Place {
    const REACH: usize = 2000;
    let (source, whole) = (&argument.site.source, argument.place());
    let text = whole.span.of(source.text());
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let start = text.floor_char_boundary(offset.saturating_sub(REACH));
    let near = text[start..text.floor_char_boundary(offset + REACH)].match_indices(name).map(|(at, _)| start + at);
    let whole_words =
        near.filter(|&at| !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word));
    match whole_words.min_by_key(|at| at.abs_diff(offset)).filter(|_| !name.is_empty()) {
        Some(at) => {
            source.place(Span::new(whole.span.start as usize + at, whole.span.start as usize + at + name.len()))
        }
        None => whole,
    }
}
