//! The scopes that `SELECT`, `INSERT`, `UPDATE` and `DELETE` open, and the columns that a query gives.

use sqlparser::ast::{
    Assignment, AssignmentTarget, BinaryOperator, Delete, Expr, FromTable, Insert, OrderBy, Query, Select, SelectItem,
    SelectItemQualifiedWildcardKind, SetExpr, Statement, TableAlias, TableFactor, TableObject, TableWithJoins, Update,
    UpdateTableFromKind,
};

use super::{Columns, Resolver, ResultColumn, Source, is_computed, parts_of, scope};

impl Resolver<'_> {
    /// Gives the columns of a `SELECT`.
    pub(super) fn statement(&mut self, statement: &Statement) -> Option<Columns> {
        match statement {
            Statement::Query(query) => return Some(self.query(query)),
            Statement::Insert(insert) => self.insert(insert),
            Statement::Update(update) => self.update(update),
            Statement::Delete(delete) => self.delete(delete),
            _ => {}
        }
        None
    }

    pub(super) fn query(&mut self, query: &Query) -> Columns {
        let named_before = self.named.len();
        for named in query.with.iter().flat_map(|with| &with.cte_tables) {
            // It may name itself, before its columns are known.
            self.named.push(aliased(Source::default(), Some(&named.alias)));
            let columns = self.query(&named.query);
            self.named.pop();
            self.named.push(aliased(Source { columns, ..Source::default() }, Some(&named.alias)));
        }
        let columns = self.body(&query.body, query.order_by.as_ref());
        self.named.truncate(named_before);
        columns
    }

    fn body(&mut self, body: &SetExpr, order: Option<&OrderBy>) -> Columns {
        match body {
            SetExpr::Select(select) => self.select(select, order),
            SetExpr::Query(query) => self.query(query),
            SetExpr::SetOperation { left, right, .. } => {
                // The first query names the columns.
                let columns = self.body(left, None);
                self.body(right, None);
                self.order_of_union(&columns, order);
                columns
            }
            SetExpr::Insert(statement) | SetExpr::Update(statement) | SetExpr::Delete(statement) => {
                self.statement(statement).unwrap_or_default()
            }
            other => {
                self.enter();
                self.scope().is_open = true;
                if let SetExpr::Values(values) = other {
                    self.names_in(values);
                }
                self.scopes.pop();
                Columns::default()
            }
        }
    }

    /// Databases differ in what else it may name, so only what is found counts.
    fn order_of_union(&mut self, columns: &Columns, order: Option<&OrderBy>) {
        self.enter();
        self.scope().is_open = true;
        self.scope().sources.push(Source { columns: columns.clone(), ..Source::default() });
        order.into_iter().for_each(|order| self.names_in(order));
        self.scopes.pop();
    }

    fn select(&mut self, select: &Select, order: Option<&OrderBy>) -> Columns {
        self.enter();
        self.add_sources(&select.from);
        let mut columns = Columns { all: Vec::new(), complete: !self.text.has_lost_clause };
        for item in &select.projection {
            let given = self.select_item(item);
            columns.extend(&given);
        }
        self.names_in(&select.from);
        self.names_in(&select.selection);
        self.names_in(&select.group_by);
        self.names_in(&select.having);
        self.names_in(&select.distinct);
        order.into_iter().for_each(|order| self.names_in(order));
        self.scopes.pop();
        columns
    }

    fn select_item(&mut self, item: &SelectItem) -> Columns {
        let one = |column| Columns { all: vec![column], complete: true };
        match item {
            SelectItem::ExprWithAlias { expr, alias } if !is_computed(alias) => {
                one(self.named_item(expr, &alias.value))
            }
            SelectItem::UnnamedExpr(Expr::Identifier(name)) if is_computed(name) => {
                self.open_scope();
                Columns::default()
            }
            SelectItem::UnnamedExpr(Expr::Identifier(name)) => self.plain_item(std::slice::from_ref(name)),
            SelectItem::UnnamedExpr(Expr::CompoundIdentifier(parts)) => self.plain_item(parts),
            // SQL Server's `total = a + b`.
            SelectItem::UnnamedExpr(Expr::BinaryOp { left, op: BinaryOperator::Eq, right }) => match &**left {
                Expr::Identifier(alias) => Columns { complete: false, ..one(self.named_item(right, &alias.value)) },
                _ => self.unnamed_item(item),
            },
            SelectItem::Wildcard(_) => {
                let mut columns = Columns { all: Vec::new(), complete: !self.scope().is_open };
                self.scope().sources.iter().for_each(|source| columns.extend(&source.columns));
                columns
            }
            SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(name), _) => {
                let source = parts_of(name).last().and_then(|last| self.qualifier(last));
                source.map(|source| source.columns).unwrap_or_default()
            }
            SelectItem::UnnamedExpr(_) => self.unnamed_item(item),
            _ => {
                self.open_scope();
                self.unnamed_item(item)
            }
        }
    }

    fn named_item(&mut self, value: &Expr, alias: &str) -> ResultColumn {
        self.names_in(value);
        self.add_alias(alias);
        ResultColumn { name: alias.into(), table: None }
    }

    /// A column that is not found still gives its name, so that one mistake makes one finding.
    fn plain_item(&mut self, parts: &[sqlparser::ast::Ident]) -> Columns {
        let Some(last) = parts.last().filter(|last| !is_computed(last)) else { return Columns::default() };
        let table = self.column(parts).and_then(|column| column.table);
        Columns { all: vec![ResultColumn { name: last.value.clone(), table }], complete: true }
    }

    /// Each database has its own way to name such a column.
    fn unnamed_item(&mut self, item: &SelectItem) -> Columns {
        self.names_in(item);
        // PostgreSQL names it after its function.
        if let SelectItem::UnnamedExpr(Expr::Function(function)) = item {
            parts_of(&function.name).last().into_iter().for_each(|name| self.add_alias(&name.value));
        }
        Columns::default()
    }

    fn add_sources(&mut self, from: &[TableWithJoins]) {
        for tables in from {
            self.add_factor(&tables.relation);
            tables.joins.iter().for_each(|join| self.add_factor(&join.relation));
        }
    }

    fn add_factor(&mut self, factor: &TableFactor) {
        let (source, alias) = match factor {
            TableFactor::Table { name, alias, args: None, .. } => (self.table(name), alias),
            TableFactor::Derived { subquery, alias, .. } => {
                (Source { columns: self.query(subquery), ..Source::default() }, alias)
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => {
                return self.add_sources(std::slice::from_ref(table_with_joins));
            }
            _ => return self.open_scope(),
        };
        self.add_source(aliased(source, alias.as_ref()));
    }

    fn insert(&mut self, insert: &Insert) {
        let TableObject::TableName(name) = &insert.table else { return };
        let target = self.table(name);
        for column in insert.columns.iter().filter_map(|name| parts_of(name).pop()) {
            self.column_of(&target, &column);
        }
        insert.source.iter().for_each(|query| _ = self.query(query));
        self.enter();
        self.add_source(target);
        // What follows the rows may also name an alias of them, or the tables of their query.
        self.scope().is_open = true;
        self.assignments(&insert.assignments);
        self.names_in(&insert.on);
        self.names_in(&insert.returning);
        self.scopes.pop();
    }

    fn update(&mut self, update: &Update) {
        self.enter();
        let from = match &update.from {
            Some(UpdateTableFromKind::BeforeSet(from) | UpdateTableFromKind::AfterSet(from)) => &from[..],
            None => &[],
        };
        self.add_sources(from);
        // SQL Server names its target again in `FROM`, or by an alias from there.
        if !self.is_source_already(&update.table.relation) {
            self.add_sources(std::slice::from_ref(&update.table));
        }
        self.assignments(&update.assignments);
        self.names_in(&update.table);
        from.iter().for_each(|tables| self.names_in(tables));
        self.names_in(&update.selection);
        self.names_in(&update.returning);
        self.names_in(&update.order_by);
        self.scopes.pop();
    }

    fn is_source_already(&mut self, factor: &TableFactor) -> bool {
        let TableFactor::Table { name, alias: None, .. } = factor else { return false };
        let Some(last) = parts_of(name).pop() else { return false };
        scope::source(&self.scopes, &last.value).is_some() && self.qualifier(&last).is_some()
    }

    fn assignments(&mut self, assignments: &[Assignment]) {
        for Assignment { target, value } in assignments {
            let names = match target {
                AssignmentTarget::ColumnName(name) => std::slice::from_ref(name),
                AssignmentTarget::Tuple(names) => names,
            };
            names.iter().for_each(|name| _ = self.column(&parts_of(name)));
            self.names_in(value);
        }
    }

    fn delete(&mut self, delete: &Delete) {
        let (FromTable::WithFromKeyword(from) | FromTable::WithoutKeyword(from)) = &delete.from;
        self.enter();
        self.add_sources(delete.using.as_deref().unwrap_or_default());
        for tables in from {
            if !self.is_source_already(&tables.relation) {
                self.add_sources(std::slice::from_ref(tables));
            }
        }
        self.names_in(from);
        self.names_in(&delete.using);
        self.names_in(&delete.selection);
        self.names_in(&delete.returning);
        self.names_in(&delete.order_by);
        self.scopes.pop();
    }
}

/// The source under its alias, which may also give its columns other names.
fn aliased(mut source: Source, alias: Option<&TableAlias>) -> Source {
    let Some(alias) = alias else { return source };
    if !alias.columns.is_empty() {
        let all = alias.columns.iter().map(|own| ResultColumn { name: own.name.value.clone(), table: None }).collect();
        source.columns = Columns { all, complete: false };
    }
    // Before a dot, such a name is the alias and no longer the table.
    let table = source.table.take().filter(|table| !table.eq_ignore_ascii_case(&alias.name.value));
    Source { name: alias.name.value.clone(), table, ..source }
}
