//! The column that is renamed, and whose names are its.

use std::sync::Arc;

use semantic::{Analysis, Type};
use syntax::{Node, is_one_of};
use wheels::{ApiScope, AssociationKind, Model, Snapshot};

use crate::{
    Symbol,
    rename::{
        associations::{self, models_on},
        error::{RenameError, checked, not_renamable, parsed},
    },
};

/// Each setting with its default.
const KEPT_BY_WHEELS: [(&str, &str); 3] = [
    ("timeStampOnCreateProperty", "createdAt"),
    ("timeStampOnUpdateProperty", "updatedAt"),
    ("softDeleteProperty", "deletedAt"),
];
const OF_EVERY_QUERY: &[&str] = &["recordCount", "currentRow", "columnList"];

pub struct Subject<'a> {
    pub snapshot: &'a Snapshot,
    pub table: String,
    pub column: String,
    pub new: &'a str,
    /// The models whose property is renamed too. One that maps the column to a name of its own keeps that name.
    pub models: Vec<Arc<Model>>,
    /// The model and the property that the user named, where that is not the column's name.
    mapped: Option<(String, String)>,
    /// Whether any other table is known to have a column of this name, or may have.
    pub has_namesake: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    Ours,
    /// It may be ours, and may be a record of another table with such a column.
    Shared,
    Other,
    Unknown,
}

impl<'a> Subject<'a> {
    pub fn of(snapshot: &'a Snapshot, symbol: &Symbol, new: &'a str) -> Result<Self, RenameError> {
        let (table, column, mapped) = locate(snapshot, symbol)?;
        let schema = snapshot.schema();
        let mut others = schema.tables.iter().filter(|own| own.name != table);
        let has_namesake = others.any(|own| own.column(&column).is_some())
            || snapshot.model_names().iter().map(|name| snapshot.model(name)).any(|model| {
                model.table.as_ref().is_some_and(|own| schema.table(own).is_none()) && model.class.base.is_some()
            });
        let new = checked(new)?;
        let mut subject = Self { snapshot, table, column, new, models: Vec::new(), mapped, has_namesake };
        let sharing = models_on(snapshot, &subject.table);
        subject.models =
            sharing.iter().filter(|it| subject.is_property(it, &subject.property_in(it))).cloned().collect();
        subject.refuse_taken(&sharing)?;
        subject.refuse_conventions()?;
        sharing.iter().filter_map(|model| model.path.as_ref()).try_for_each(|path| parsed(snapshot, path).map(drop))?;
        Ok(subject)
    }

    /// The old names, in lower case.
    pub fn spellings(&self) -> Vec<String> {
        let mapped = self.mapped.iter().map(|(_, property)| property);
        mapped.chain([&self.column]).map(|name| name.to_lowercase()).collect()
    }

    /// The name that is renamed in this model, if it has it.
    pub fn property_in(&self, model: &Model) -> String {
        let mapped = self.mapped.as_ref().filter(|(owner, _)| owner.eq_ignore_ascii_case(&model.name));
        mapped.map_or(&self.column, |(_, property)| property).clone()
    }

    pub fn is_table_of(&self, model: &Model) -> bool {
        model.table.as_ref().is_some_and(|table| table.eq_ignore_ascii_case(&self.table))
    }

    /// Whether this property of this model is renamed.
    pub fn is_property(&self, model: &Model, name: &str) -> bool {
        let column = model.property(name).and_then(|property| property.column.as_ref());
        self.is_table_of(model)
            && name.eq_ignore_ascii_case(&self.property_in(model))
            && column.is_some_and(|column| column.name.eq_ignore_ascii_case(&self.column))
    }

    /// Whose property of this name an expression has.
    pub fn whose(&self, analysis: &Analysis, holder: Node, name: &str) -> Whose {
        if holder.is_identifier("this") {
            return self.whose_in_file(&analysis.source.path, name);
        }
        let types = analysis.possible_types(holder);
        let whose = |held: &Type| match held {
            Type::Model(on) => {
                let mut models = on.models().into_iter().map(|model| self.snapshot.model(&model));
                let owner = models.find(|model| model.property(name).is_some() || !model.lists_all_properties())?;
                Some(self.is_property(&owner, name))
            }
            Type::Rows(rows) => Some(rows.column(name)?.table.as_ref() == Some(&self.table)),
            _ => None,
        };
        let is_ours: Vec<_> = types.iter().filter_map(whose).collect();
        if types.is_empty() { Whose::Unknown } else { tally(&is_ours) }
    }

    /// The same for the models that run the code of this file.
    pub fn whose_in_file(&self, path: &str, name: &str) -> Whose {
        let runs_it = |model: &Arc<Model>| {
            model.class.lineage.iter().any(|own| &**own == path)
                || model.class.definitions.iter().any(|own| &*own.source.path == path)
        };
        let heirs = self.snapshot.model_names().into_iter().map(|model| self.snapshot.model(&model)).filter(runs_it);
        let owners = heirs.filter(|model| model.property(name).is_some());
        tally(&owners.map(|model| self.is_property(&model, name)).collect::<Vec<_>>())
    }

    pub fn is_shared_file(&self, path: &str) -> bool {
        self.spellings().iter().any(|name| self.whose_in_file(path, name) == Whose::Shared)
    }

    fn refuse_taken(&self, sharing: &[Arc<Model>]) -> Result<(), RenameError> {
        let (new, table) = (self.new, &self.table);
        let taken = |message| Err(RenameError::conflict(message, "Choose another name."));
        if new.eq_ignore_ascii_case(&self.column) {
            return taken(format!("The column is already called `{}`, and letter case does not count.", self.column));
        }
        if self.snapshot.schema().table(table).is_some_and(|own| own.column(new).is_some()) {
            return taken(format!("The table {table} already has a column `{new}`."));
        }
        for model in sharing {
            let is_other_property = model.property(new).is_some_and(|own| {
                own.column.as_ref().is_none_or(|column| !column.name.eq_ignore_ascii_case(&self.column))
            });
            let what = [
                (is_other_property || model.virtual_properties.iter().any(|own| own.is(new)), "a property"),
                (model.association(new).is_some(), "an association"),
                (model.class.function(new).is_some() || model.scopes.iter().any(|own| own.name.is(new)), "a method"),
            ];
            if let Some((_, what)) = what.iter().find(|(has_it, _)| *has_it) {
                return taken(format!("{} already has {what} `{new}`.", model.name));
            }
        }
        if self.snapshot.api().function(&[ApiScope::Model, ApiScope::Global], new).is_some() {
            return taken(format!("`{new}` is a method of every model, and one would hide the other."));
        }
        if is_one_of(new, OF_EVERY_QUERY) {
            return taken(format!("`{new}` is a property of every query."));
        }
        Ok(())
    }

    /// Wheels finds some columns by their names, so a rename would change what the app does.
    fn refuse_conventions(&self) -> Result<(), RenameError> {
        let config = self.snapshot.config();
        for (setting, default) in KEPT_BY_WHEELS {
            let name = config.settings.text(setting).unwrap_or(default);
            if self.new.eq_ignore_ascii_case(name) || self.models.iter().any(|model| self.is_property(model, name)) {
                return Err(RenameError::conflict(
                    format!("Wheels itself writes the property `{name}`, which the setting `{setting}` names."),
                    format!("To change only the column, map it with property(name=\"{name}\", column=\"…\")."),
                ));
            }
        }
        for (owner, association) in associations::all(self.snapshot).into_iter().filter(|(_, own)| own.polymorphic) {
            let name = &association.name.text;
            let is_its = |suffix| self.is_property(&owner, &format!("{name}{suffix}"));
            if association.kind == AssociationKind::BelongsTo && ["Id", "Type"].into_iter().any(is_its) {
                return Err(RenameError::conflict(
                    format!("The polymorphic association {}.{name} finds this column by its name.", owner.name),
                    "Rename the association and both of its columns by hand.",
                ));
            }
        }
        Ok(())
    }
}

fn tally(is_ours: &[bool]) -> Whose {
    match (is_ours.contains(&true), is_ours.contains(&false)) {
        (true, false) => Whose::Ours,
        (true, true) => Whose::Shared,
        (false, _) => Whose::Other,
    }
}

type Located = (String, String, Option<(String, String)>);

/// The table and the column as the schema spells them, and the model and its property if that has another name.
fn locate(snapshot: &Snapshot, symbol: &Symbol) -> Result<Located, RenameError> {
    let (table, name, mapped) = match symbol {
        Symbol::Column { model, name } => {
            let model = snapshot.model(model);
            let property = model.property(name);
            if property.is_some_and(|own| own.column.is_none()) {
                let message = format!("{}.{name} is calculated, and has no column.", model.name);
                return Err(RenameError::bad(message, "`references column` lists its uses, to change by hand."));
            }
            let column = property.and_then(|own| own.column.as_ref()).map_or(name, |column| &column.name).clone();
            let mapped = (!column.eq_ignore_ascii_case(name)).then(|| (model.name.clone(), name.clone()));
            let is_settled = !model.gaps.iter().any(|gap| matches!(gap.cause, wheels::Cause::ComputedTable));
            let message = format!("The source does not say which table {} reads.", model.name);
            let unsettled = RenameError::conflict(message, "Write the migration with `generate migration`.");
            (model.table.clone().filter(|_| is_settled).ok_or(unsettled)?, column, mapped)
        }
        Symbol::TableColumn { table, name } => (table.clone(), name.clone(), None),
        _ => return Err(not_renamable()),
    };
    let schema = snapshot.schema();
    let found = schema.table(&table).and_then(|own| Some((own.name.clone(), own.column(&name)?.name.clone(), mapped)));
    found.ok_or_else(|| {
        let message = format!("The schema shows no column `{name}` in {table}.");
        RenameError::bad(message, "If the database has it, run `db dump` first.")
    })
}
