use super::{Item, Kid, Reader, Ts, field};
use crate::node::Implied;
use crate::{Kind, Role, Span};

impl<'t> Reader<'_, 't> {
    pub(super) fn declaration(&mut self, node: Ts<'t>, kind: &str) -> Option<Item<'t>> {
        Some(match kind {
            "function_declaration" => self.function(Kind::Function, node),
            "function_expression" | "arrow_function" => self.function(Kind::Closure, node),
            "component" | "property_declaration" => {
                let kids = self.kids(node);
                let children = kids.iter().filter_map(|kid| match (kid.field, kid.kind) {
                    (_, "component_attribute") => Some(self.pair(kid.node).role(Role::Attribute)),
                    ("type", _) => Some(Item::keyword(Implied::Type, self.span(kid.node))),
                    ("name", _) => Some(Item::keyword(Implied::Name, self.span(kid.node))),
                    ("body", _) => Some(Item::Lower(kid.node, Role::Item)),
                    _ => None,
                });
                let children = children.collect();
                self.named_by_attribute(
                    if kind == "component" { Kind::Component } else { Kind::Property },
                    self.span(node),
                    children,
                )
            }
            _ => return None,
        })
    }

    /// A declaration that takes its name from its `name` attribute.
    pub(super) fn named_by_attribute(&self, kind: Kind, span: Span, children: Vec<Item<'t>>) -> Item<'t> {
        let name = children.iter().find_map(|child| {
            let Item::Made(raw, value) = child else { return None };
            let is_name = raw.role == Role::Attribute && raw.name.of(self.text).eq_ignore_ascii_case("name");
            match value.last()? {
                _ if matches!(raw.implied, Some(Implied::Name)) => Some(raw.span),
                Item::Lower(value, _) if is_name => Some(self.key_span(*value)),
                _ => None,
            }
        });
        Item::new(kind, span, children).named(name.unwrap_or(Span { end: span.start, ..span }))
    }

    fn function(&mut self, kind: Kind, node: Ts<'t>) -> Item<'t> {
        let kids = self.kids(node);
        let span = self.span(node);
        let mut children = Vec::new();
        for (at, kid) in kids.iter().enumerate() {
            match (kid.field, kid.kind) {
                ("name", _) => {}
                ("body", _) => children.push(Item::Lower(kid.node, Role::Body)),
                ("parameter", _) => children.extend(self.parameter(&[*kid])),
                ("parameters", _) => {
                    let list = self.kids(kid.node);
                    let groups = list.split(|kid| matches!(kid.kind, "(" | "," | ")"));
                    children.extend(groups.filter_map(|group| self.parameter(group)));
                }
                (_, "access_type") => children.push(Item::keyword(Implied::Access, self.span(kid.node))),
                (_, "assignment_expression" | "component_attribute") => {
                    children.push(self.pair(kid.node).role(Role::Attribute))
                }
                (_, "array_return_suffix" | "ERROR") => {}
                // Some types are tokens of the grammar, so the return type is known by its place before `function`.
                _ => {
                    let last =
                        at + usize::from(kids.get(at + 1).is_some_and(|next| next.kind == "array_return_suffix"));
                    if kids.get(last + 1).is_some_and(|next| next.kind == "function") {
                        let span = Span { end: self.span(kids[last].node).end, ..self.span(kid.node) };
                        children.push(Item::keyword(Implied::ReturnType, span));
                    }
                }
            }
        }
        let name = field(&kids, "name").map_or(Span { end: span.start, ..span }, |name| self.span(name));
        Item::new(kind, span, children).named(name)
    }

    /// `required type name = default attribute="value"`. The grammar calls a lone name a type.
    fn parameter(&mut self, group: &[Kid<'t>]) -> Option<Item<'t>> {
        let span = Span { end: self.span(group.last()?.node).end, ..self.span(group[0].node) };
        let mut words = Vec::new();
        let mut later = Vec::new();
        let mut children = Vec::new();
        for kid in group {
            match kid.kind {
                "required" => children.push(Item::keyword(Implied::Required, self.span(kid.node))),
                "parameter_attribute" => later.push(self.pair(kid.node).role(Role::Attribute)),
                "assignment_pattern" => {
                    let parts = self.kids(kid.node);
                    words.extend(field(&parts, "left").map(|name| self.span(name)));
                    later.extend(field(&parts, "right").map(|value| self.implied(Implied::Default, value)));
                }
                "array_return_suffix" | "ERROR" => {}
                _ => words.push(self.span(kid.node)),
            }
        }
        let name = words.pop()?;
        children.extend(words.pop().map(|type_name| Item::keyword(Implied::Type, type_name)));
        children.append(&mut later);
        Some(Item::new(Kind::Parameter, span, children).named(name).role(Role::Parameter))
    }
}
