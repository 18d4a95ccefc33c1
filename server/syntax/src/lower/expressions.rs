use super::{Embedded, Item, Kid, Reader, Ts, field};
use crate::{Kind, Role, Span};

impl<'t> Reader<'_, 't> {
    pub(super) fn expression(&mut self, node: Ts<'t>, kind: &str) -> Option<Item<'t>> {
        let span = self.span(node);
        Some(match kind {
            "identifier" | "this" | "super" | "undefined" | "shorthand_property_identifier" => {
                Item::leaf(Kind::Identifier, span).named(span)
            }
            "number" => Item::leaf(Kind::Number, span),
            "true" | "false" => Item::leaf(Kind::Boolean, span),
            "null" => Item::leaf(Kind::Null, span),
            "string" | "quoted_cf_attribute_value" => self.string(node).marked(true),
            "cf_attribute_value" => self.string(node),
            "parenthesized_expression" | "hash_expression" | "computed_property_name" | "sequence_expression" => {
                Item::Splice(self.items(node, Role::Item))
            }
            "call_expression" => self.call(node),
            "query_expression" => self.query_execute(node),
            "member_expression" => {
                let kids = self.kids(node);
                let name = field(&kids, "property").map_or(Span { start: span.end, ..span }, |name| self.span(name));
                self.with_fields(Kind::Member, node, &kids, &[("object", Role::Receiver)]).named(name)
            }
            "subscript_expression" => {
                let kids = self.kids(node);
                self.with_fields(Kind::Index, node, &kids, &[("object", Role::Receiver), ("index", Role::Key)])
            }
            "new_expression" => {
                let kids = self.kids(node);
                let Some(constructor) =
                    field(&kids, "constructor").filter(|node| node.kind() != "parenthesized_expression")
                else {
                    return Some(self.call_of_new(span, &kids));
                };
                let name = self.key_span(constructor);
                Item::new(Kind::New, span, self.pairs(field(&kids, "arguments"), Role::Argument)).named(name)
            }
            "object" | "object_pattern" | "ordered_struct" => {
                Item::new(Kind::Struct, span, self.pairs(Some(node), Role::Item))
            }
            "array" | "array_pattern" => {
                let items = self.pairs(Some(node), Role::Item);
                let is_struct = matches!(items.first(), Some(Item::Made(..)));
                Item::new(if is_struct { Kind::Struct } else { Kind::Array }, span, items)
            }
            "assignment_expression" | "augmented_assignment_expression" | "colon_assignment_statement" => {
                self.operation(Kind::Assign, node, &[("left", Role::Target), ("right", Role::Value)])
            }
            "binary_expression" => self.binary(node),
            "elvis_expression" => {
                self.operation(Kind::Binary, node, &[("condition", Role::Left), ("alternative", Role::Right)])
            }
            "unary_expression" | "not_expression" | "update_expression" => {
                self.operation(Kind::Unary, node, &[("argument", Role::Value)])
            }
            "ternary_expression" => self.branches(Kind::Ternary, node),
            _ => return None,
        })
    }

    pub(super) fn branches(&mut self, kind: Kind, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let roles = [("condition", Role::Condition), ("consequence", Role::Then), ("alternative", Role::Else)];
        self.with_fields(kind, node, &kids, &roles)
    }

    /// A node that is named by whatever stands beside its operands.
    pub(super) fn operation(&mut self, kind: Kind, node: Ts<'t>, operands: &[(&str, Role)]) -> Item<'t> {
        let kids = self.kids(node);
        let mut operator = kids.iter().filter(|kid| matches!(kid.field, "" | "operator") && kid.kind != ";");
        let item = self.with_fields(kind, node, &kids, operands);
        match (operator.next(), operator.next_back()) {
            (Some(first), last) => {
                let end = self.span(last.unwrap_or(first).node).end;
                item.named(self.trim(Span { end, ..self.span(first.node) }))
            }
            _ => item,
        }
    }

    fn binary(&mut self, node: Ts<'t>) -> Item<'t> {
        let mut operands = Vec::new();
        let mut left = node;
        while left.kind() == "binary_expression" {
            let kids = self.kids(left);
            let joins = kids.iter().any(|kid| kid.kind == "&");
            let (true, Some(next), Some(right)) = (joins, field(&kids, "left"), field(&kids, "right")) else { break };
            operands.push(right);
            left = next;
        }
        if operands.is_empty() {
            return self.operation(Kind::Binary, node, &[("left", Role::Left), ("right", Role::Right)]);
        }
        operands.push(left);
        Item::new(
            Kind::Concat,
            self.span(node),
            operands.into_iter().rev().map(|part| Item::Lower(part, Role::Item)).collect(),
        )
    }

    fn string(&mut self, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let outputs =
            kids.iter().filter(|kid| kid.kind == "hash_expression").map(|kid| self.output(kid.node)).collect();
        Item::new(Kind::String, self.trim(self.span(node)), outputs)
    }

    pub(super) fn output(&mut self, node: Ts<'t>) -> Item<'t> {
        Item::new(Kind::Output, self.trim(self.span(node)), self.items(node, Role::Value))
    }

    fn call(&mut self, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let span = self.span(node);
        let mut name = Span { end: span.start, ..span };
        let mut children = Vec::new();
        match field(&kids, "function") {
            Some(callee) if callee.kind() == "identifier" => name = self.span(callee),
            Some(callee) if callee.kind() == "member_expression" => {
                let parts = self.kids(callee);
                name = field(&parts, "property").map_or(name, |property| self.span(property));
                children.extend(field(&parts, "object").map(|object| Item::Lower(object, Role::Receiver)));
            }
            callee => children.extend(callee.map(|callee| Item::Lower(callee, Role::Callee))),
        }
        children.extend(self.pairs(field(&kids, "arguments"), Role::Argument));
        Item::new(Kind::Call, span, children).named(name)
    }

    /// A model has a method named `new`, which the grammar takes for the operator.
    fn call_of_new(&mut self, span: Span, kids: &[Kid<'t>]) -> Item<'t> {
        let list = field(kids, "constructor").or(field(kids, "arguments"));
        let list =
            list.map(|list| list.named_child(0).filter(|inner| inner.kind() == "sequence_expression").unwrap_or(list));
        let name = kids.first().map_or(span, |keyword| self.span(keyword.node));
        Item::new(Kind::Call, span, self.pairs(list, Role::Argument)).named(name)
    }

    /// The grammar gives `queryExecute` a rule of its own, which does not look into the SQL.
    fn query_execute(&mut self, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let span = self.span(node);
        let open = kids.iter().position(|kid| kid.kind == "(").map_or(kids.len(), |at| at + 1);
        let mut arguments = Vec::new();
        for argument in kids[open..].split(|kid| matches!(kid.kind, "," | ")")) {
            match argument {
                [] => {}
                [only] => arguments.push(self.pair_or_value(*only, Role::Argument)),
                [first, .., last] => {
                    let sql = Span { end: self.span(last.node).end, ..self.span(first.node) };
                    arguments.push(Item::Embed(Embedded::Expression, sql, Role::Argument));
                }
            }
        }
        let name = kids.first().map_or(span, |kid| self.span(kid.node));
        Item::new(Kind::Call, span, arguments).named(name)
    }

    /// The contents of an argument list or of a literal.
    pub(super) fn pairs(&mut self, list: Option<Ts<'t>>, role: Role) -> Vec<Item<'t>> {
        let kids = list.map(|list| self.kids(list)).unwrap_or_default();
        kids.iter().filter(|kid| kid.node.is_named()).map(|kid| self.pair_or_value(*kid, role)).collect()
    }

    pub(super) fn pair_or_value(&mut self, kid: Kid<'t>, role: Role) -> Item<'t> {
        match kid.kind {
            "assignment_expression"
            | "pair"
            | "cf_pair"
            | "object_assignment_pattern"
            | "pair_pattern"
            | "assignment_pattern" => self.pair(kid.node).role(role),
            _ => Item::Lower(kid.node, role),
        }
    }

    /// Any node whose first named child is a key and whose last is the value, if it has one.
    pub(super) fn pair(&mut self, node: Ts<'t>) -> Item<'t> {
        let span = self.trim(self.span(node));
        let kids = self.kids(node);
        let mut parts = kids.iter().filter(|kid| kid.node.is_named() && !kid.node.is_error());
        let Some(key) = parts.next() else { return Item::leaf(Kind::Unknown, span) };
        let name = self.key_span(key.node);
        let mut children = Vec::new();
        if name.of(self.text).contains(['#', '[']) {
            children.push(Item::Lower(key.node, Role::Key));
        }
        children.push(match parts.next_back() {
            Some(value) if value.kind == "component_attribute" => self.pair(value.node).role(Role::Value),
            Some(value) => Item::Lower(value.node, Role::Value),
            None => Item::leaf(Kind::String, Span { start: span.end, ..span }).role(Role::Value),
        });
        Item::new(Kind::Pair, span, children).named(name)
    }

    /// A name without the quotes that it may have.
    pub(super) fn key_span(&self, key: Ts) -> Span {
        let span = self.trim(self.span(key));
        let text = span.of(self.text);
        let quoted = text.len() > 1 && text.starts_with(['"', '\'']) && text.ends_with(['"', '\'']);
        if quoted { Span { start: span.start + 1, end: span.end - 1 } } else { span }
    }
}
