//! What the arguments of a model's functions name: in finders, builders and `config()`.

use syntax::{Kind, Node, Pair};
use wheels::AssociationKind;

use super::{
    Analysis, ModelType, Shape,
    arguments::{Bound, certain_if, key},
    sql,
};
use crate::{
    analysis::types::Joined,
    mention::{Clause, Mention, MethodRole, Target},
    written::Written,
};

/// Each link of a builder looks at the later ones, but at no more than this many.
const LONGEST_CHAIN: usize = 64;

impl<'a> Analysis<'a> {
    /// `on` is `None` in the base model and in files that models include.
    pub(super) fn in_model_call(
        &self,
        bound: Bound<'a, '_>,
        on: Option<&ModelType>,
        parameter: &str,
        argument: Pair<'a>,
    ) -> Vec<Mention<'a>> {
        let (function, value) = (bound.function.name.as_str(), argument.value());
        match parameter {
            "methods" | "method" => return self.methods(value, MethodRole::Callback),
            "handler" if function == "scope" => return self.methods(value, MethodRole::Handler),
            "modelname" => return self.one(value, Target::Model),
            _ => {}
        }
        let Some(on) = on else { return Vec::new() };
        let column = |clause| Joined::only(&on.name, true).column(clause);
        let clause = |clause| {
            let joined = self.joined(bound, on);
            let value = self.text_behind(value).unwrap_or(value);
            self.all_written(value).iter().flat_map(|written| self.in_clause(&joined, clause, written)).collect()
        };
        let is_first = bound.call.arguments().next() == Some(argument);
        let writes = ["new", "create", "setProperties"].contains(&function)
            || (function.starts_with("update") && function != "updateProperty");
        let mentions = match (function, parameter) {
            ("belongsTo" | "hasOne" | "hasMany", _) => self.in_association(bound, on, parameter, value),
            ("where" | "orWhere", "") if is_first && bound.call.arguments().count() == 1 => clause(Clause::Where),
            ("where" | "orWhere", "") if is_first => clause(Clause::Argument),
            ("property", "column") | ("ignoredColumns", "columns") => {
                let table = self.snapshot.model(&on.name).table.clone();
                table.map(|table| self.list(value, Target::TableColumn { table })).unwrap_or_default()
            }
            ("property", _) => Vec::new(),
            ("table", "name") => certain_if(self.one(value, Target::Table { models: Vec::new() }), false),
            (_, "where") => clause(Clause::Where),
            (_, "order") | ("orderBy", "property") => clause(Clause::Order),
            (_, "select") | ("select", "properties") => clause(Clause::Select),
            (_, "group") | ("group", "properties") => clause(Clause::Group),
            (_, "include" | "associations" | "association") => {
                self.all_written(value).iter().flat_map(|written| self.included(&on.name, written)).collect()
            }
            (_, "properties") if writes => value.entries().flat_map(|own| key(own, column(Clause::Assigned))).collect(),
            _ if writes && bound.function.parameter(parameter).is_none() && parameter != "argumentcollection" => {
                key(argument, column(Clause::Assigned))
            }
            (_, "properties" | "property") if function.starts_with("validates") => {
                self.list(value, column(Clause::Validation))
            }
            ("validatesUniquenessOf", "scope") | ("upsertAll", "uniqueby") => {
                self.list(value, column(Clause::Argument))
            }
            ("average" | "sum" | "minimum" | "maximum" | "findFirst" | "findLastOne", "property") => {
                clause(Clause::Argument)
            }
            (_, "property") if function.starts_with("where") => clause(Clause::Argument),
            ("setPrimaryKey" | "setPrimaryKeys", "property") => self.list(value, column(Clause::Argument)),
            (_, "properties" | "property") => self.list(value, column(Clause::Loose)),
            _ => Vec::new(),
        };
        certain_if(mentions, on.certain)
    }

    /// The string that a variable holds, when one plain assignment in this function sets it.
    fn text_behind(&self, variable: Node<'a>) -> Option<Node<'a>> {
        let [only] = self.origins(variable.as_str().is_none().then_some(variable)?)[..] else { return None };
        matches!(only.kind(), Kind::String | Kind::Concat).then_some(only)
    }

    /// The models that this call's query reads, with what later links of its chain add.
    fn joined(&self, bound: Bound, on: &ModelType) -> Joined {
        let later = std::iter::successors(Some(bound.call), |call| call.next_in_chain()).take(LONGEST_CHAIN);
        let built =
            later.clone().map_while(|call| self.model_of(call.node()).filter(|own| own.shape == Shape::Builder));
        let mut joined = match built.last().as_ref().or(Some(on)).filter(|own| own.shape == Shape::Builder) {
            Some(own) => Joined { models: own.models(), aliases: Vec::new(), certain: own.columns_known },
            None => Joined::only(&on.name, true),
        };
        let in_later = later.clone().skip(1).filter_map(|call| call.named("include"));
        bound.get("include").into_iter().chain(in_later).for_each(|include| self.join(&mut joined, include));
        if let Some(select) = bound.get("select").map(Written::of) {
            joined.certain &= !select.is_computed();
            joined.aliases = sql::aliases(&select.text);
        }
        joined.certain &= !bound.call.has_hidden_arguments() && later.count() < LONGEST_CHAIN;
        joined
    }

    fn in_association(&self, bound: Bound, on: &ModelType, parameter: &str, value: Node<'a>) -> Vec<Mention<'a>> {
        let model = self.snapshot.model(&on.name);
        let association = bound.text("name").and_then(|name| model.association(&name));
        match (parameter, association) {
            ("name", _) => self.one(value, Target::Association { model: on.name.clone() }),
            ("foreignkey" | "joinkey", Some(association)) if !association.model.is_empty() => {
                let is_own = (association.kind == AssociationKind::BelongsTo) == (parameter == "foreignkey");
                let holder = if is_own { &on.name } else { &self.snapshot.model(&association.model).name };
                self.list(value, Joined::only(holder, true).column(Clause::Key))
            }
            ("through", Some(association)) if association.shortcut.is_none() => {
                self.list(value, Target::Association { model: on.name.clone() })
            }
            _ => Vec::new(),
        }
    }
}
