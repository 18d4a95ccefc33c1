//! What a schema file costs.

use std::{
    fs::OpenOptions,
    io::{BufWriter, Write},
};

use project::App;
use serde_json::json;
use wheels::{SchemaFile, Snapshot, Table};

use crate::{
    support::{Sandbox, agent::Agent, copy_folder},
    timing::memory,
};

/// A copy of the app with a dump of its migrations' tables, as mysqldump writes them.
pub fn with_dump(sandbox: &Sandbox) -> Sandbox {
    let create = |table: &Table| {
        let column = |name: &String| format!("  `{name}` varchar(200) COLLATE utf8mb4_unicode_ci DEFAULT NULL,\n");
        let columns: String = table.columns.iter().map(|it| column(&it.name)).collect();
        let name = &table.name;
        format!(
            "DROP TABLE IF EXISTS `{name}`;\nCREATE TABLE `{name}` (\n{columns}  PRIMARY KEY (`id`)\n) ENGINE=InnoDB;\n"
        )
    };
    let schema = Snapshot::of(App::at(&sandbox.root).unwrap()).schema();
    let copy = Sandbox::empty();
    copy_folder(&sandbox.root, &copy.root);
    copy.write(SchemaFile::DEFAULT_PATH, schema.tables.iter().map(create).collect::<String>());
    copy
}

pub fn add_rows(sandbox: &Sandbox, megabytes: usize) {
    let row = "(1,'It\\'s a title, with a comma','2026-01-01 12:00:00',NULL,'A body; of some length (and more).')";
    let statement = format!("INSERT INTO `posts` VALUES {};\n", vec![row; (1 << 20) / row.len()].join(","));
    let file = OpenOptions::new().append(true).open(sandbox.root.join(SchemaFile::DEFAULT_PATH)).unwrap();
    let mut file = BufWriter::new(file);
    (0..megabytes).for_each(|_| file.write_all(statement.as_bytes()).unwrap());
}

/// In megabytes.
pub fn peak_memory_of_reading(sandbox: &Sandbox) -> f64 {
    let mut agent = Agent::start(sandbox);
    agent.call("inspect", json!({"arg1": "schema", "arg2": "posts"}));
    memory(agent.server.id(), "VmHWM")
}
