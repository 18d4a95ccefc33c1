//! The names in a file, each with what it is looked up in, whether or not it exists there.

mod arguments;
mod columns;
mod model_arguments;
mod raw_sql;
mod route_targets;
mod sql;

pub use arguments::Bound;
use syntax::{Call, Kind, Node, Role, Span};
use wheels::{Model, Resolved};

use crate::{
    Analysis, Callee, ModelType, Scope, Shape, Surface, Type,
    mention::{Clause, Mention, Target},
};

impl<'a> Analysis<'a> {
    /// Every name in the file, in order. Comments and page text have none.
    pub fn mentions(&self) -> Vec<Mention<'a>> {
        let mut mentions: Vec<_> = self.source.root().descendants().flat_map(|node| self.mentions_of(node)).collect();
        mentions.sort_by_cached_key(|mention| mention.span);
        mentions
    }

    /// The names that touch an offset, shortest first.
    pub fn mentions_at(&self, offset: usize) -> Vec<Mention<'a>> {
        self.mentions_around(self.source.node_at(offset), offset)
    }

    /// The same, given the innermost node at the offset.
    pub fn mentions_around(&self, node: Node<'a>, offset: usize) -> Vec<Mention<'a>> {
        let around = node.self_and_ancestors();
        // Only the nearest call can take the name as an argument, and a chain has thousands.
        let mut calls = 0;
        let near = around.take_while(|node| {
            calls += usize::from(node.kind() == Kind::Call);
            calls <= 2
        });
        let mut mentions: Vec<_> = near.flat_map(|node| self.mentions_of(node)).collect();
        mentions.retain(|mention| mention.span.touches(offset) && !mention.computed);
        mentions.sort_by_key(|mention| mention.span.range().len());
        mentions
    }

    /// The names that this node itself holds. For a call, those are its own and those in its arguments' text.
    pub fn mentions_of(&self, node: Node<'a>) -> Vec<Mention<'a>> {
        match node.kind() {
            Kind::Call => node.as_call().map(|call| self.in_call(call)).unwrap_or_default(),
            Kind::Identifier | Kind::Member => Vec::from_iter(self.in_name(node)),
            Kind::String | Kind::Text => self.in_raw_sql(node),
            Kind::Component => Vec::from_iter(node.attribute("extends").and_then(|name| self.in_component_path(name))),
            Kind::New => Vec::from_iter(self.in_component_name(node, node.name_span())),
            Kind::Tag | Kind::Loop => Vec::from_iter(self.in_tag(node)),
            _ => Vec::new(),
        }
    }

    fn in_call(&self, call: Call<'a>) -> Vec<Mention<'a>> {
        let mut mentions = Vec::new();
        if !call.name().is_empty() {
            mentions.push(Mention::new(call.node(), call.name(), call.name_span(), Target::Function));
        }
        mentions.extend(created_component(call).and_then(|path| self.in_component_path(path)));
        let Some(surface) = self.surface(call.receiver()) else { return mentions };
        let callee = self.callee_of(call, &surface);
        if let (Callee::Dynamic(model, _) | Callee::Finder(model, _), Some((finder, names))) =
            (&callee, Model::finder(call.name()))
        {
            let mut start = call.name_span().start as usize + finder.len();
            let whole = &call.name()[finder.len()..];
            for name in if model.property(whole).is_some() { vec![whole] } else { names } {
                let target = Target::Column { models: vec![model.name.clone()], clause: Clause::Finder };
                let mention = Mention::new(call.node(), name, Span::new(start, start + name.len()), target);
                mentions.push(mention.certain_if(surface.model.as_ref().is_some_and(|on| on.certain)));
                start += name.len() + "And".len();
            }
        }
        mentions.extend(self.in_arguments(call, &surface, &callee));
        mentions
    }

    fn in_name(&self, node: Node<'a>) -> Option<Mention<'a>> {
        let mention = |target| Mention::new(node, node.name(), node.name_span(), target);
        let column = |on: &ModelType| Target::Column { models: on.models(), clause: Clause::Member };
        if self.variable(node).is_some() {
            let rows = if node.role() == Role::Target { Vec::new() } else { self.rows_at(node) };
            let mut columns = rows.iter().map(|on| mention(column(on)).certain_if(false));
            return columns
                .find(|own| own.property(self.snapshot).is_some())
                .or_else(|| self.in_raw_rows(node).filter(|_| node.kind() == Kind::Identifier))
                .or_else(|| Some(mention(Target::Variable)));
        }
        let on = match self.type_of(node.child(Role::Receiver)?)? {
            Type::Rows(_) => return self.in_raw_rows(node),
            other => other.into_model()?,
        };
        let is_association = on.is_object() && self.snapshot.model(&on.name).association(node.name()).is_some();
        match on.shape {
            Shape::Class | Shape::Builder | Shape::Array => None,
            _ if is_association => Some(mention(Target::Association { model: on.name }).certain_if(on.certain)),
            Shape::Query if ["recordCount", "currentRow", "columnList"].iter().any(|own| node.is_named(own)) => None,
            Shape::Query | Shape::Row => Some(mention(column(&on)).certain_if(on.certain && on.columns_known)),
            _ if self.is_included_column(&on, node.name()) => Some(mention(column(&on)).certain_if(false)),
            _ => {
                let target = Target::Column { models: vec![on.name], clause: Clause::Member };
                Some(mention(target).certain_if(on.certain && on.columns_known))
            }
        }
    }

    /// An object also keeps the columns of what it included, each with its model's name in front.
    fn is_included_column(&self, on: &ModelType, name: &str) -> bool {
        let is_of = |joined: &String| {
            let parts = name.split_at_checked(joined.len()).filter(|(prefix, _)| prefix.eq_ignore_ascii_case(joined));
            parts.is_some_and(|(_, rest)| self.snapshot.model(joined).property(rest).is_some())
        };
        on.joined.iter().any(is_of) && self.snapshot.model(&on.name).property(name).is_none()
    }

    /// The queries whose columns are bare names at this node: those of the loops around it, or the one its partial is given.
    pub fn rows_at(&self, node: Node) -> Vec<ModelType> {
        let loops = node.self_and_ancestors().filter(|outer| outer.role() == Role::Body).filter_map(Node::parent);
        let queries = loops.filter_map(|tag| tag.as_tag()?.attribute("query")).map(Node::unquoted);
        let of =
            |query: Node| if query.kind() == Kind::String { self.variable_type(query) } else { self.type_of(query) };
        let rows = queries.filter_map(|query| of(query)?.into_model());
        rows.chain(self.given_rows.get_or_init(|| self.given_query()).clone())
            .filter(|on| on.shape == Shape::Query)
            .collect()
    }

    fn given_query(&self) -> Option<ModelType> {
        let is_partial = matches!(self.kind, wheels::FileKind::Partial { .. });
        is_partial.then(|| self.rendering_calls().0)?.into_iter().find_map(|call| {
            self.in_file(call.file, |caller| caller.model_of(caller.source.node(call.node)?.as_call()?.named("query")?))
        })
    }

    /// The name in `x`, `local.x` or `variables.x`, also inside a string such as `objectName="x"`.
    fn variable(&self, node: Node<'a>) -> Option<(&'a str, Span)> {
        let is_short = node.child(Role::Receiver).is_none_or(|receiver| receiver.kind() == Kind::Identifier);
        let path = is_short.then(|| self.body().named_reference(node))??.path()?;
        let is_plain = path.keys.is_empty() && matches!(path.variable.scope, Scope::Local | Scope::Variables);
        (is_plain && node.unquoted() == node).then(|| (path.span.of(self.source.text()), path.span))
    }

    fn in_component_path(&self, path: Node<'a>) -> Option<Mention<'a>> {
        self.in_component_name(path, path.as_str().map_or(path.span(), |string| string.content_span()))
    }

    fn in_component_name(&self, node: Node<'a>, span: Span) -> Option<Mention<'a>> {
        let name = span.of(self.source.text());
        let path = in_app(self.snapshot.resolve_component(&self.source.path, name))?;
        Some(Mention::new(node, name, span, Target::File { path }).certain_if(false))
    }

    fn in_tag(&self, tag: Node<'a>) -> Option<Mention<'a>> {
        if let Some(template) = tag.included_template() {
            let resolved = template.constant().map(|name| self.snapshot.resolve_path(&self.source.path, &name));
            return self.written(template).whole(Target::File { path: resolved.map_or(Some(None), in_app)? });
        }
        if tag.is_named("object") || tag.is_named("invoke") {
            return self.in_component_path(tag.attribute("component").filter(|path| path.constant().is_some())?);
        }
        let named = tag.attribute(if tag.is_named("param") { "name" } else { "query" })?;
        self.variable_in_string(named)
    }

    pub(super) fn variable_in_string(&self, node: Node<'a>) -> Option<Mention<'a>> {
        let content = node.as_str()?.content_span();
        let untyped = (content.is_empty() && self.is_typed(content)).then_some(("", content));
        let (name, span) = self.variable(node).or(untyped)?;
        Some(Mention::new(node, name, span, Target::Variable))
    }
}

/// The written path in `createObject("component", PATH)`, where the type may be left out.
fn created_component(call: Call<'_>) -> Option<Node<'_>> {
    if !call.is_named("createObject") || !call.is_on_self() {
        return None;
    }
    let is_component = |kind: Node| kind.constant().is_some_and(|kind| kind.eq_ignore_ascii_case("component"));
    let path = match (call.arguments().count(), call.argument("type", 0)) {
        (1, _) => call.arguments().next().map(|only| only.value()),
        (_, Some(kind)) if is_component(kind) => call.argument("classname", 1).or_else(|| call.named("component")),
        _ => None,
    };
    path.filter(|path| path.as_str().is_some_and(|string| string.is_literal()))
}

/// `None` for a file of the framework, and `Some(None)` for one that is missing.
fn in_app(resolved: Resolved) -> Option<Option<String>> {
    match resolved {
        Resolved::File(path) => Some(Some(path)),
        Resolved::Missing => Some(None),
        Resolved::Framework => None,
    }
}
