//! Finds the names in any part of a statement.

use std::ops::ControlFlow;

use sqlparser::ast::{Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Query, TableFactor, Visit, Visitor};
use syntax::is_one_of;

use super::{Resolver, parts_of};

/// Their first argument is a unit or a type, which reads like a column.
#[rustfmt::skip]
const TAKE_A_KEYWORD: &[&str] = &[
    "convert", "date_bucket", "date_part", "date_trunc", "dateadd", "datediff", "datediff_big", "datename",
    "datepart", "datetrunc", "get_format", "identity", "timestampadd", "timestampdiff", "try_convert",
];

impl Resolver<'_> {
    /// Looks up the columns in a part, in the scope that is open. The items of `FROM` are left to the caller.
    pub(super) fn names_in(&mut self, part: &impl Visit) {
        _ = part.visit(&mut Walk { resolver: self, skipped_depth: 0, keywords: Vec::new() });
    }
}

struct Walk<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    /// How many subqueries and items of `FROM` the walk is in. Those are read with scopes of their own.
    skipped_depth: usize,
    /// The expressions that may be a keyword, though they may also be a column.
    keywords: Vec<*const Expr>,
}

impl Visitor for Walk<'_, '_> {
    type Break = ();

    fn pre_visit_query(&mut self, query: &Query) -> ControlFlow<()> {
        if self.skipped_depth == 0 {
            self.resolver.query(query);
        }
        self.skipped_depth += 1;
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, _: &Query) -> ControlFlow<()> {
        self.skipped_depth -= 1;
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        self.skipped_depth += usize::from(!matches!(factor, TableFactor::NestedJoin { .. }));
        ControlFlow::Continue(())
    }

    fn post_visit_table_factor(&mut self, factor: &TableFactor) -> ControlFlow<()> {
        self.skipped_depth -= usize::from(!matches!(factor, TableFactor::NestedJoin { .. }));
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expression: &Expr) -> ControlFlow<()> {
        if self.skipped_depth == 0 {
            self.look_up(expression);
            self.keywords.extend(keyword_in(expression).map(std::ptr::from_ref));
        }
        ControlFlow::Continue(())
    }
}

impl Walk<'_, '_> {
    fn look_up(&mut self, expression: &Expr) {
        match expression {
            Expr::Identifier(name) => {
                let may_be_keyword = self.keywords.contains(&std::ptr::from_ref(expression));
                let is_column = || {
                    let found = super::scope::column(&self.resolver.scopes, &name.value);
                    matches!(found, super::Found::Column(_))
                };
                if !may_be_keyword || is_column() {
                    self.resolver.bare_column(name);
                }
            }
            Expr::CompoundIdentifier(parts) if !is_sequence(parts) => _ = self.resolver.column(parts),
            Expr::CompoundFieldAccess { root, access_chain } => {
                // In `a.b[1]`, each name is an expression of its own, and none of them is a bare column.
                let fields = access_chain.iter().filter_map(|access| match access {
                    sqlparser::ast::AccessExpr::Dot(field) => Some(field),
                    sqlparser::ast::AccessExpr::Subscript(_) => None,
                });
                self.keywords.extend(fields.chain([&**root]).map(std::ptr::from_ref));
            }
            _ => {}
        }
    }
}

fn is_sequence(parts: &[sqlparser::ast::Ident]) -> bool {
    parts.last().is_some_and(|last| is_one_of(&last.value, &["nextval", "currval"]))
}

/// The part of an expression that some database reads as a keyword.
fn keyword_in(expression: &Expr) -> Option<&Expr> {
    match expression {
        // SQL Server has the type first, and the others the value.
        Expr::Convert { expr, target_before_value: false, .. } => Some(expr),
        Expr::Function(function) if is_one_of(&parts_of(&function.name).last()?.value, TAKE_A_KEYWORD) => {
            let FunctionArguments::List(list) = &function.args else { return None };
            match list.args.first()? {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(first)) => Some(first),
                _ => None,
            }
        }
        _ => None,
    }
}
