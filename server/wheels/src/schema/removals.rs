//! What a migration would drop and rename, as far as its source shows.

use crate::{
    Snapshot,
    eval::{self, GAP, Host, Invocation, Reply, Value},
};

impl Snapshot {
    /// SQL for each drop and rename that the `up()` at `path` may make, and all its raw SQL, in order.
    pub fn removals_in(&self, path: &str) -> Vec<String> {
        let mut removals =
            Removals { reference_suffix: super::builder::reference_suffixes(&self.config()).0, statements: Vec::new() };
        eval::run_function(self, &self.class(path), "up", &mut removals);
        removals.statements
    }
}

struct Removals {
    reference_suffix: &'static str,
    statements: Vec<String>,
}

impl Removals {
    /// `None` for any other call, and where a name is computed.
    fn sql_of(&self, call: &mut Invocation) -> Option<String> {
        let name = |call: &Invocation, parameter| call.text(parameter).map(quoted);
        match call.name.clone().as_str() {
            "execute" | "$execute" | "queryexecute" | "$query" => {
                call.bind("sql");
                let (Value::Text(sql) | Value::Partial(sql)) = &call.get("sql")?.value else { return None };
                // A letter, so that a name with a gap matches no table.
                Some(sql.replace(GAP, "\u{aa}"))
            }
            _ if call.receiver.is_some() => None,
            "droptable" => {
                call.bind("name");
                Some(format!("DROP TABLE {}", name(call, "name")?))
            }
            "createtable" => {
                call.bind("name,force");
                let table = name(call, "name")?;
                (call.flag("force") == Some(true)).then(|| format!("DROP TABLE {table}"))
            }
            "renametable" => {
                call.bind("oldName,newName");
                Some(format!("ALTER TABLE {} RENAME TO {}", name(call, "oldName")?, name(call, "newName")?))
            }
            "renamecolumn" => {
                call.bind("table,columnName,newColumnName");
                let (old, new) = (name(call, "columnName")?, name(call, "newColumnName")?);
                Some(format!("ALTER TABLE {} RENAME COLUMN {old} TO {new}", name(call, "table")?))
            }
            "removecolumn" => {
                call.bind("table,columnName");
                let reference =
                    call.text("referenceName").map(|name| quoted(&format!("{name}{}", self.reference_suffix)));
                let column = reference.or(name(call, "columnName/columnNames"))?;
                Some(format!("ALTER TABLE {} DROP COLUMN {column}", name(call, "table")?))
            }
            _ => None,
        }
    }
}

fn quoted(name: &str) -> String {
    let bare = name.rsplit('.').next().unwrap_or(name);
    format!("\"{}\"", bare.trim().replace('"', "\"\""))
}

impl Host for Removals {
    fn call(&mut self, call: &mut Invocation) -> Reply {
        let Some(sql) = self.sql_of(call) else { return Reply::Unhandled };
        self.statements.push(sql);
        Reply::Value(Value::Unknown)
    }
}
