//! The table builder that `createTable` and `changeTable` return.

use super::table::Column;
use crate::{Config, Located, Place, eval::Invocation};

#[derive(Clone)]
pub struct Builder {
    /// `None` when it is computed.
    pub table: Option<Located>,
    pub place: Place,
    pub force: bool,
    pub keys: Vec<Column>,
    pub columns: Vec<Column>,
    /// Whether the columns listed are exactly those asked for.
    pub complete: bool,
    /// Whether it was made for certain and has not been applied or handed to other code.
    pub waiting: bool,
}

/// The parameters of a column call after `columnNames`, with `null` for the nullable argument.
fn parameters(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "string" | "char" | "integer" | "biginteger" => "limit,default,null",
        "timestamp" => "default,null,columnType",
        "binary" | "boolean" | "date" | "datetime" | "decimal" | "float" | "text" | "time" | "uniqueidentifier" => {
            "default,null"
        }
        _ => return None,
    })
}

/// Wheels 3 renamed it, and each version ignores the other name.
pub fn nullable_argument(config: &Config) -> &'static str {
    if config.at_least(3, 0, 0) { "allowNull" } else { "null" }
}

/// Before Wheels 2, migrations were those of the DBMigrate plugin.
pub fn is_of_plugin(config: &Config) -> bool {
    !config.at_least(2, 0, 0)
}

pub fn reference_suffixes(config: &Config) -> (&'static str, &'static str) {
    let underscores = config.at_least(4, 0, 2) && config.settings.flag("useUnderscoreReferenceColumns") == Some(true);
    if underscores { ("_id", "_type") } else { ("id", "type") }
}

pub fn plain_column(name: Located, kind: &str) -> Column {
    let kind = kind.to_lowercase();
    Column {
        name: name.text,
        kind,
        nullable: true,
        primary_key: false,
        default: None,
        limit: None,
        sql_type: None,
        is_redefined: false,
        place: name.place,
    }
}

impl Builder {
    pub fn new(table: Option<Located>, call: &Invocation) -> Self {
        let (keys, columns) = (Vec::new(), Vec::new());
        Self {
            table,
            place: call.place.clone(),
            force: false,
            keys,
            columns,
            complete: !call.hidden,
            waiting: call.certain,
        }
    }

    pub fn add_key(&mut self, name: Located, kind: &str) {
        self.keys.push(Column { nullable: false, primary_key: true, ..plain_column(name, kind) });
    }

    /// Follows the builder's method `method`, with the arguments of `call`.
    pub fn add(&mut self, method: &str, call: &mut Invocation, config: &Config) {
        let null = nullable_argument(config);
        let mut bind = |list: &str| call.bind(&list.replace("null", null));
        match (method, parameters(method)) {
            (_, Some(parameters)) => bind(&format!("columnNames,{parameters}")),
            ("column", _) => bind("columnName,columnType,default,null,limit"),
            ("primarykey", _) if config.at_least(4, 0, 2) => bind("name,columnName,columnNames,type"),
            ("primarykey", _) => bind("name,type"),
            ("references", _) if config.at_least(4, 0, 2) => {
                bind("referenceNames,columnNames,default,null,polymorphic")
            }
            ("references", _) => bind("referenceNames,default,null,polymorphic"),
            ("timestamps", _) => {}
            _ => self.complete = false,
        }
        self.complete &=
            call.certain && call.knows("name,columnName,columnNames,referenceName,referenceNames,polymorphic");
        let column = |name: Located, kind: &str, nullable: bool| Column {
            nullable: call.flag(null).unwrap_or(nullable),
            default: call.text("default").map(Into::into),
            limit: call.text("limit").map(Into::into),
            ..plain_column(name, kind)
        };
        match method {
            "primarykey" => {
                let kind = call.text("type").unwrap_or("integer");
                call.located("columnNames/columnName/name").into_iter().for_each(|name| self.add_key(name, kind));
            }
            "column" => self.columns.extend(
                call.located("columnName").map(|name| column(name, call.text("columnType").unwrap_or_default(), true)),
            ),
            "timestamps" => {
                let settings = ["timeStampOnCreateProperty", "timeStampOnUpdateProperty", "softDeleteProperty"];
                self.complete &= config.knows(&settings);
                let names = settings.into_iter().zip(["createdAt", "updatedAt", "deletedAt"]);
                let names = names
                    .map(|(setting, default)| config.settings.text(setting).unwrap_or(default))
                    .filter(|name| !name.is_empty());
                self.columns
                    .extend(names.map(|name| {
                        plain_column(Located { text: name.into(), place: call.place.clone() }, "datetime")
                    }));
            }
            "references" => {
                const NAMES: &str = "referenceNames/referenceName/columnNames";
                self.complete &= config.knows(&["useUnderscoreReferenceColumns"]);
                let (id, kind) = reference_suffixes(config);
                let id_kind = call.text("columnType").filter(|_| call.name == "references").unwrap_or("integer");
                // This list alone is not trimmed.
                let written = call.text(NAMES).unwrap_or_default().split(',').filter(|name| !name.trim().is_empty());
                for (name, item) in written.zip(call.items(NAMES)) {
                    let named = |suffix| Located { text: format!("{name}{suffix}"), place: item.place.clone() };
                    self.columns.push(column(named(id), id_kind, is_of_plugin(config)));
                    self.columns
                        .extend((call.flag("polymorphic") == Some(true)).then(|| plain_column(named(kind), "string")));
                }
            }
            _ if parameters(method).is_some() => {
                let kind = if method == "timestamp" { call.text("columnType").unwrap_or("datetime") } else { method };
                self.columns
                    .extend(call.items("columnNames/columnName").into_iter().map(|name| column(name, kind, true)));
            }
            _ => {}
        }
    }
}
