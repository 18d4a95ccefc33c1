use super::{Item, Kid, Reader, Ts, field};
use crate::node::Implied;
use crate::{Kind, Role, Span};

/// Tags that script can write as `cfname(...);`, which the grammar takes for a call.
const CALLABLE_TAGS: &str = "abort application cache content cookie dbinfo directory dump execute exit feed file flush \
    ftp header htmlhead http httpparam image include invoke invokeargument ldap location log mail mailparam mailpart \
    module object param pdf procparam procresult query queryparam schedule setting spreadsheet thread throw \
    transaction wddx zip zipparam";

impl<'t> Reader<'_, 't> {
    pub(super) fn statement(&mut self, node: Ts<'t>, kind: &str) -> Option<Item<'t>> {
        let span = self.span(node);
        Some(match kind {
            "expression_statement" => self.expression_statement(node),
            "statement_block" | "switch_body" => Item::new(Kind::Block, span, self.items(node, Role::Item)),
            "else_clause" | "finally_clause" | "static_initializer" | "component_body" => {
                Item::Splice(self.items(node, Role::Item))
            }
            "empty_statement"
            | "import_statement"
            | "tag_linefeed"
            | "statement_identifier"
            | "access_type"
            | "cf_comment" => Item::Splice(Vec::new()),
            "variable_declaration" => {
                let kids = self.kids(node);
                let has_var = kids.iter().any(|kid| kid.kind == "var");
                let declarators = kids.iter().filter(|kid| kid.kind == "variable_declarator");
                let roles = [("name", Role::Target), ("value", Role::Value)];
                Item::Splice(
                    declarators.map(|kid| self.operation(Kind::Assign, kid.node, &roles).marked(has_var)).collect(),
                )
            }
            "if_statement" | "else_if_clause" => self.branches(Kind::If, node),
            "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => {
                let kids = self.kids(node);
                let roles = [
                    ("initializer", Role::Item),
                    ("condition", Role::Condition),
                    ("increment", Role::Item),
                    ("left", Role::Target),
                    ("right", Role::Value),
                    ("body", Role::Body),
                ];
                self.with_fields(Kind::Loop, node, &kids, &roles).marked(field(&kids, "kind").is_some())
            }
            "switch_statement" => self.block_statement(Kind::Switch, node, &[("value", Role::Condition)]),
            "try_statement" => {
                self.block_statement(Kind::Try, node, &[("handler", Role::Item), ("finalizer", Role::Item)])
            }
            "catch_clause" => self.block_statement(Kind::Catch, node, &[("parameter", Role::Target)]),
            "switch_case" | "switch_default" => {
                let kids = self.kids(node);
                let body = kids.iter().filter(|kid| kid.field == "body").map(|kid| Item::Lower(kid.node, Role::Item));
                let mut children = Vec::from_iter(field(&kids, "value").map(|value| Item::Lower(value, Role::Value)));
                let start = field(&kids, "body").map_or(span.end, |first| self.span(first).start);
                children.push(Item::new(Kind::Block, Span { start, ..span }, body.collect()).role(Role::Body));
                Item::new(Kind::Case, span, children)
            }
            "return_statement" => Item::new(Kind::Return, span, self.items(node, Role::Value)),
            "break_statement" => Item::leaf(Kind::Break, span),
            "continue_statement" => Item::leaf(Kind::Continue, span),
            "include_statement" => self.script_tag(node, Implied::Template),
            "throw_statement" => self.script_tag(node, Implied::Message),
            "tag_statement" | "query_tag" | "savecontent_expression" => self.script_tag(node, Implied::Name),
            _ => return None,
        })
    }

    fn block_statement(&mut self, kind: Kind, node: Ts<'t>, others: &[(&str, Role)]) -> Item<'t> {
        let kids = self.kids(node);
        self.with_fields(kind, node, &kids, &[others, &[("body", Role::Body)]].concat())
    }

    fn expression_statement(&mut self, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let span = self.span(node);
        if let Some(first) = kids.first() {
            let text = self.span(first.node).of(self.text);
            if first.kind == "identifier"
                && ["abort", "exit", "rethrow"].iter().any(|tag| tag.eq_ignore_ascii_case(text))
            {
                return Item::leaf(Kind::Tag, span).named(self.span(first.node));
            }
            let name =
                text.get(..2).filter(|start| start.eq_ignore_ascii_case("cf")).and_then(|_| text[2..].split_once('('));
            let is_tag = |name: &str| CALLABLE_TAGS.split(' ').any(|tag| tag.eq_ignore_ascii_case(name.trim_end()));
            if first.kind == "call_expression" && name.is_some_and(|(name, _)| is_tag(name)) {
                return self.script_tag(first.node, Implied::Name);
            }
        }
        Item::Splice(
            kids.iter().filter(|kid| kid.node.is_named()).map(|kid| Item::Lower(kid.node, Role::Item)).collect(),
        )
    }

    /// A tag in script. A value without a name is the attribute `unnamed`.
    fn script_tag(&mut self, node: Ts<'t>, unnamed: Implied) -> Item<'t> {
        let kids = self.kids(node);
        let span = self.span(node);
        let Some((first, rest)) = kids.split_first() else { return Item::leaf(Kind::Unknown, span) };
        let mut name = self.span(first.node);
        if name.of(self.text).get(..2).is_some_and(|start| start.eq_ignore_ascii_case("cf")) {
            name.start += 2;
        }
        let mut children = Vec::new();
        for kid in rest.iter().filter(|kid| kid.node.is_named() && kid.kind != "tag_linefeed") {
            let span = self.span(kid.node);
            match (kid.field, kid.kind) {
                ("body", _) => children.push(Item::Lower(kid.node, Role::Body)),
                ("type", _) => children.push(Item::keyword(Implied::Type, span)),
                ("name", "identifier" | "member_expression") => children.push(Item::keyword(Implied::Name, span)),
                ("default", _) => {
                    let parts = self.kids(kid.node);
                    children.extend(field(&parts, "left").map(|name| Item::keyword(Implied::Name, self.span(name))));
                    children.extend(field(&parts, "right").map(|value| self.implied(Implied::Default, value)));
                }
                (_, "arguments") => {
                    let arguments = self.kids(kid.node);
                    let named = arguments.iter().filter(|kid| kid.node.is_named());
                    children.extend(named.map(|kid| self.script_attribute(*kid, unnamed)));
                }
                _ => children.push(self.script_attribute(*kid, unnamed)),
            }
        }
        Item::new(tag_kind(name.of(self.text)), span, children).named(name)
    }

    fn script_attribute(&mut self, kid: Kid<'t>, unnamed: Implied) -> Item<'t> {
        match kid.kind {
            "assignment_expression" | "pair" | "parameter_attribute" => self.pair(kid.node).role(Role::Attribute),
            _ => self.implied(unnamed, kid.node),
        }
    }

    pub(super) fn implied(&self, name: Implied, value: Ts<'t>) -> Item<'t> {
        Item::implied(name, self.span(value), Item::Lower(value, Role::Value))
    }
}

/// The kind of node for a tag's name without `cf`.
pub(super) fn tag_kind(name: &str) -> Kind {
    match name.to_ascii_lowercase().as_str() {
        "loop" | "while" => Kind::Loop,
        "switch" => Kind::Switch,
        "case" | "defaultcase" => Kind::Case,
        "try" => Kind::Try,
        "catch" => Kind::Catch,
        "break" => Kind::Break,
        "continue" => Kind::Continue,
        "function" => Kind::Function,
        "argument" => Kind::Parameter,
        "property" => Kind::Property,
        "component" | "interface" => Kind::Component,
        _ => Kind::Tag,
    }
}
