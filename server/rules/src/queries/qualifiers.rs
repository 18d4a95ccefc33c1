//! What stands before the dot of a column, for `unknown-column`.

use std::sync::Arc;

use semantic::Mention;
use wheels::{Association, Cause, Model};

use super::sql::Sql;
use crate::{prelude::*, words::count_word};

pub fn of_column(check: &Check, mention: &Mention, models: &[String], found: &mut Findings) {
    let Some((call, _)) = &mention.argument else { return };
    if count_word(mention.node.text(), "select") == 0 {
        Query::new(check, *call, models).report(&mention.name, mention.span, found);
    }
}

/// Wheels hands an expression such as `COALESCE(a.b, c.d)` to the database as it is written.
pub fn in_expressions(check: &Check, call: Call, found: &mut Findings) {
    let has_expression = |clause: &Node| clause.as_str().is_some_and(|it| it.raw_content().contains('('));
    // Wheels 4 refuses expressions in the others, which `sql-function` reports.
    let clauses: &[&str] = if check.major >= 4 { &["select"] } else { &["select", "order", "group"] };
    for clause in clauses.iter().filter_map(|name| call.named(name)).filter(has_expression) {
        let Some(on) = check.model_of(call.node()).filter(|on| on.certain) else { return };
        let sql = Sql::of(clause);
        // A scope, an argument that is not shown and a subquery can each bring more tables.
        let shows_tables =
            call.receiver().is_none_or(|it| check.model_of(it).is_some_and(|it| it.shape != semantic::Shape::Builder))
                && call.named("include").is_none_or(|include| include.constant().is_some())
                && !call.has_hidden_arguments()
                && count_word(&sql.code, "select") == 0;
        if !shows_tables || check.is_expected_to_fail(call.node()) {
            continue;
        }
        let query = Query::new(check, call, &on.models());
        for (at, word) in sql.words().filter(|(at, word)| !sql.code[at + word.len()..].starts_with('(')) {
            if let Some((table, _)) = word.rsplit_once('.').filter(|(table, _)| project::is_identifier(table)) {
                query.report(table, sql.span(at..at + table.len()), found);
            }
        }
    }
}

struct Query<'c, 'a> {
    check: &'c Check<'a>,
    call: Call<'c>,
    /// The one that is asked, then those that are joined to it.
    models: Vec<Arc<Model>>,
}

impl<'c, 'a> Query<'c, 'a> {
    fn new(check: &'c Check<'a>, call: Call<'c>, models: &[String]) -> Self {
        Self { check, call, models: models.iter().map(|name| check.snapshot.model(name)).collect() }
    }

    fn report(&self, name: &str, span: Span, found: &mut Findings) {
        let Some(model) = self.models.first().filter(|_| !self.may_read(name)) else { return };
        let finding = found.add(span, format!("This query does not read a table `{name}`."));
        let leads_there = |it: &&Association| self.table_of(it).is_some_and(|table| table.eq_ignore_ascii_case(name));
        if let Some(association) = model.associations.iter().find(leads_there) {
            finding.message += &format!(" Pass `include=\"{}\"`.", association.name.text);
            return;
        }
        let of_association = self.associations().find(|it| it.name.is(name)).and_then(|it| self.table_of(it));
        let meant = match name.eq_ignore_ascii_case("this") {
            true => model.table.as_deref(),
            false => of_association.as_deref().or(nearest(name, self.tables())),
        };
        finding.suggest(name, meant.filter(|meant| self.tables().any(|table| table == *meant)));
    }

    fn may_read(&self, name: &str) -> bool {
        // A table that is joined twice, or to itself, goes by its association's name in the plural.
        let is_alias = |association: &Association| {
            name.eq_ignore_ascii_case(&self.check.config.inflector.pluralize(&association.name.text))
                && self.models.iter().any(|own| own.name.eq_ignore_ascii_case(&association.model))
        };
        // Wheels writes `DELETE tbl FROM posts tbl` so that it can add an index hint.
        let is_hint_alias = name.eq_ignore_ascii_case("tbl") && self.call.named("useIndex").is_some();
        // Whoever uses a scope can join more tables, and a name with a dot has its schema in it.
        self.call.is_named("scope")
            || name.contains('.')
            || is_hint_alias
            || self.tables().any(|table| table.eq_ignore_ascii_case(name))
            || self.associations().any(is_alias)
            || !self.models.iter().all(|model| is_table_known(model))
            || self.joins_through()
    }

    /// The table in the middle of such a join is not among the models.
    fn joins_through(&self) -> bool {
        let include = self.call.named("include").map_or("", Node::text);
        self.associations().any(|it| it.foreign_key.is_empty() && count_word(include, &it.name.text) > 0)
    }

    fn tables(&self) -> impl Iterator<Item = &str> {
        self.models.iter().filter_map(|model| model.table.as_deref())
    }

    fn associations(&self) -> impl Iterator<Item = &Association> {
        self.models.iter().flat_map(|model| &model.associations)
    }

    fn table_of(&self, association: &Association) -> Option<String> {
        (!association.model.is_empty()).then(|| self.check.snapshot.model(&association.model).table.clone())?
    }
}

/// Its name, whether or not its columns are.
fn is_table_known(model: &Model) -> bool {
    model.table.as_ref().is_some_and(|table| !table.contains('.'))
        && model.gaps.iter().all(|gap| matches!(gap.cause, Cause::UnknownTable(_) | Cause::PartlyKnownTable(_)))
}
