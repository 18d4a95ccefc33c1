//! A model as its own `config()` and its table make it, before other models are looked at.

use std::sync::Arc;

use super::{
    Association,
    model::{Callback, Enum, Model, Property, Scope, Validation},
};
use crate::{
    Cause, Class, Config, Gap, Located, Place, Snapshot, Table,
    eval::{self, Host, Invocation, Reply, Value},
};

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "afterNew", "afterFind", "afterInitialization", "beforeValidation", "beforeValidationOnCreate",
    "beforeValidationOnUpdate", "afterValidation", "afterValidationOnCreate", "afterValidationOnUpdate", "beforeSave",
    "beforeCreate", "beforeUpdate", "beforeDelete", "afterSave", "afterCreate", "afterUpdate", "afterDelete", "validate",
    "validateOnCreate", "validateOnUpdate", "afterCommit", "afterRollback",
];
#[rustfmt::skip]
const VALIDATIONS: &[&str] = &[
    "validatesPresenceOf", "validatesConfirmationOf", "validatesUniquenessOf", "validatesFormatOf", "validatesLengthOf",
    "validatesInclusionOf", "validatesExclusionOf", "validatesNumericalityOf",
];
/// Framework calls that declare nothing that is kept here.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "accessibleProperties", "protectedProperties", "nestedProperties", "automaticValidations", "sharedModel", "config",
    "init",
];

impl Model {
    /// Whether this function of Wheels adds a callback or a validation to a model.
    pub fn is_callback_or_validation(function: &str) -> bool {
        syntax::is_one_of(function, EVENTS) || syntax::is_one_of(function, VALIDATIONS)
    }
}

pub struct Declared(pub Model);

/// A `property()` call.
struct Mapping {
    name: Located,
    column: Option<String>,
    sql: Option<String>,
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    config: &'a Config,
    model: Model,
    prefix: String,
    mappings: Vec<Mapping>,
    ignored: Vec<Located>,
    /// False when the model chooses its table or its datasource in a way that the source does not settle.
    table_known: bool,
}

impl Snapshot {
    pub(super) fn declared(&self, name: &str) -> Arc<Declared> {
        match self.component_in(&self.config().models, name) {
            Some((name, path)) => self.derive(&path, |snapshot| snapshot.read_model(&name, Some(&path))),
            None => Arc::new(self.read_model(name, None)),
        }
    }

    fn read_model(&self, name: &str, path: Option<&str>) -> Declared {
        let config = self.config();
        let file = path.map(str::to_owned).or_else(|| Some(self.component_in(&config.models, "Model")?.1));
        let class = file.map_or_else(|| Arc::new(Class::empty()), |file| self.class(&file));
        let model = Model {
            name: name.into(),
            path: path.map(Into::into),
            class: class.clone(),
            table: Some(config.inflector.table_name(name)),
            declarations_complete: true,
            ..Model::default()
        };
        let mut reader = Reader {
            snapshot: self,
            config: &config,
            model,
            prefix: config.settings.text("tableNamePrefix").unwrap_or_default().into(),
            mappings: Vec::new(),
            ignored: Vec::new(),
            table_known: config.knows(&["tableNamePrefix"]) && config.settings.knows_inflection(),
        };
        let unread = eval::run_constructor(self, &class, &mut reader);
        reader.model.gaps.extend(unread);
        reader.model.declarations_complete &= reader.model.gaps.is_empty();
        Declared(reader.finish())
    }
}

impl Reader<'_> {
    fn finish(mut self) -> Model {
        self.model.table = self.model.table.take().map(|table| format!("{}{table}", self.prefix));
        let schema = self.model.table.as_ref().map(|_| self.snapshot.schema());
        let table = schema.as_ref().zip(self.model.table.as_ref()).and_then(|(schema, name)| schema.table(name));
        let unqualified = || schema.as_ref()?.table(self.model.table.as_ref()?.rsplit_once('.')?.1);
        let likely = table.or_else(unqualified);
        self.model.gaps.extend(self.table_gap(table));
        self.model.complete = self.model.declarations_complete && self.model.gaps.is_empty();
        likely.into_iter().for_each(|table| self.add_columns(table));

        self.mappings.sort_by_key(|mapping| mapping.name.text.to_lowercase());
        for Mapping { name, sql, .. } in self.mappings {
            if sql.is_some() {
                self.model.properties.push(Property {
                    name: name.text,
                    column: None,
                    sql,
                    declared: Some(name.place.clone()),
                    place: name.place,
                });
            } else if self.model.property(&name.text).is_none() {
                self.model.virtual_properties.push(name);
            }
        }
        self.model.associations.sort_by_key(|association| association.name.text.to_lowercase());
        self.model.associations.shrink_to_fit();
        self.model.properties.shrink_to_fit();
        self.model
    }

    fn table_gap(&self, table: Option<&Table>) -> Option<Gap> {
        let cause = match (&self.model.table, table) {
            _ if !self.table_known => Cause::ComputedTable,
            (Some(name), None) => Cause::UnknownTable(name.clone()),
            (Some(name), Some(table)) if !table.complete => Cause::PartlyKnownTable(name.clone()),
            _ => return None,
        };
        let path = self.model.path.as_deref().unwrap_or_default();
        let own_place = self.model.table_place.clone().filter(|place| &*place.path == path);
        Some(match own_place.or_else(|| self.parent_place()) {
            Some(place) => Gap { cause, place },
            None => Gap::in_file(cause, path),
        })
    }

    /// The `extends` of the model's file, which is what gives it a table by convention.
    fn parent_place(&self) -> Option<Place> {
        let source = self.snapshot.source(self.model.path.as_ref()?)?;
        Some(source.place(source.component()?.extends()?.span()))
    }

    fn add_columns(&mut self, table: &Table) {
        let lowers_names = self.config.at_least(3, 0, 0) && !self.config.at_least(4, 0, 3);
        for column in &table.columns {
            let same_name = self.mappings.iter().find(|mapping| mapping.name.is(&column.name));
            if self.ignored.iter().any(|name| name.is(&column.name))
                || same_name.is_some_and(|mapping| mapping.sql.is_some())
            {
                continue;
            }
            let renamed = self
                .mappings
                .iter()
                .find(|mapping| mapping.column.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&column.name)));
            let own_name = if lowers_names { column.name.to_lowercase() } else { column.name.clone() };
            let (name, place) =
                renamed.map_or((&own_name, &column.place), |mapping| (&mapping.name.text, &mapping.name.place));
            if column.primary_key {
                add_key(&mut self.model.primary_key, name);
            }
            let declared = renamed.or(same_name).map(|mapping| mapping.name.place.clone());
            self.model.properties.push(Property {
                name: name.clone(),
                column: Some(column.clone()),
                sql: None,
                declared,
                place: place.clone(),
            });
        }
    }

    fn map(&mut self, call: &Invocation) {
        let Some(name) = call.located("name") else { return };
        let at = self.mappings.iter().position(|mapping| mapping.name.is(&name.text)).unwrap_or_else(|| {
            self.mappings.push(Mapping { name, column: None, sql: None });
            self.mappings.len() - 1
        });
        let sql = call
            .get("sql")
            .filter(|sql| sql.value.text() != Some(""))
            .map(|sql| sql.value.text().unwrap_or_default().into());
        let column = call.located("column").map(|column| column.text);
        if sql.is_some() || column.is_some() {
            (self.mappings[at].sql, self.mappings[at].column) = (sql, column);
        }
    }

    /// Returns the arguments that must be known for the declaration to be, or `None` for another function.
    fn declare(&mut self, call: &mut Invocation) -> Option<&'static str> {
        let listed = |names: &[&'static str]| names.iter().copied().find(|name| name.eq_ignore_ascii_case(&call.name));
        let (event, validation, other) = (listed(EVENTS), listed(VALIDATIONS), listed(OTHERS));
        Some(match call.name.as_str() {
            "table" => {
                call.bind("name");
                self.table_known &= call.knows("name");
                self.model.table = call.text("name").filter(|_| call.flag("name") != Some(false)).map(Into::into);
                self.model.table_place = call.get("name").map(|name| name.place());
                ""
            }
            "settablenameprefix" => {
                call.bind("prefix");
                self.table_known &= call.knows("prefix");
                self.prefix = call.text("prefix").unwrap_or_default().into();
                ""
            }
            "datasource" => {
                self.table_known = false;
                ""
            }
            "setprimarykey" | "setprimarykeys" => {
                call.bind("property");
                call.items("property").iter().for_each(|key| add_key(&mut self.model.primary_key, &key.text));
                "property"
            }
            "ignoredcolumns" => {
                call.bind("columns");
                self.ignored = call.items("columns");
                "columns"
            }
            "property" => {
                call.bind("name,column,sql");
                self.map(call);
                "name,column"
            }
            "belongsto" | "hasone" | "hasmany" => {
                if let Some(association) = Association::declared(call, self.config) {
                    self.model.associations.retain(|other| !other.name.is(&association.name.text));
                    self.model.associations.push(association);
                }
                "name,modelName,foreignKey,joinKey,shortcut,through,as,polymorphic"
            }
            "scope" => {
                call.bind("name,where,order,select,include,maxRows,handler");
                self.model
                    .scopes
                    .extend(call.located("name").map(|name| Scope { name, handler: call.located("handler") }));
                "name"
            }
            "enum" => {
                call.bind("property,values");
                self.model
                    .enums
                    .extend(call.located("property").map(|property| Enum { property, names: call.items("values") }));
                "property,values"
            }
            _ => {
                if let Some(event) = event {
                    call.bind("methods");
                    self.model
                        .callbacks
                        .extend(call.items("methods/method").into_iter().map(|method| Callback { event, method }));
                } else if let Some(kind) = validation {
                    call.bind("properties");
                    self.model.validations.extend(
                        call.items("properties/property").into_iter().map(|property| Validation { kind, property }),
                    );
                }
                return event.or(validation).or(other).map(|_| "");
            }
        })
    }
}

impl Host for Reader<'_> {
    const PLUGIN_TARGET: Option<&'static str> = Some("model");

    fn call(&mut self, call: &mut Invocation) -> Reply {
        match call.receiver.is_none().then(|| self.declare(call)).flatten() {
            Some(needed) => {
                self.table_known &= call.certain || !matches!(call.name.as_str(), "table" | "settablenameprefix");
                self.model.declarations_complete &= needed.is_empty() || call.certain;
                // These two take names away, so under a condition the model may have names that are not listed.
                let may_rename = call.name == "ignoredcolumns" || call.get("column").is_some();
                if !needed.is_empty() && (!call.knows(needed) || (may_rename && !call.certain)) {
                    let cause = Cause::Computed(self.snapshot.written_name(call));
                    self.model.gaps.push(Gap { cause, place: call.place.clone() });
                }
                Reply::Value(Value::Unknown)
            }
            None => {
                self.model.gaps.extend(self.snapshot.hidden_declarations("model", &self.model.class, call));
                Reply::Unhandled
            }
        }
    }
}

fn add_key(keys: &mut Vec<String>, name: &str) {
    if !keys.iter().any(|key| key.eq_ignore_ascii_case(name)) {
        keys.push(name.into());
    }
}
