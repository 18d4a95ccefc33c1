use super::statements::tag_kind;
use super::{Embedded, Item, Kid, Reader, Ts};
use crate::{Kind, Role, Span};

impl<'t> Reader<'_, 't> {
    /// The CFML among `kids`, at any depth of HTML. Whatever else lies in `span` is page text.
    pub(super) fn markup(&mut self, kids: &[Kid<'t>], span: Span) -> Vec<Item<'t>> {
        let mut found = Vec::new();
        let mut work: Vec<Kid> = kids.iter().rev().copied().collect();
        while let Some(kid) = work.pop() {
            let place = self.trim(self.span(kid.node));
            match kid.kind {
                "hash_expression" => found.push((place, kid.kind, self.output(kid.node))),
                "cf_component_content" => {
                    found.push((place, kid.kind, Item::Embed(Embedded::Script, place, Role::Item)))
                }
                "cf_query_content" => found.push((place, kid.kind, Item::Embed(Embedded::Output, place, Role::Item))),
                "cf_comment" | "cf_savecontent_content" | "cf_xml_content" => {
                    let text = place.of(self.text);
                    if text.contains('#') || text.to_ascii_lowercase().contains("<cf") {
                        found.push((place, kid.kind, Item::Embed(Embedded::Markup, place, Role::Item)));
                    }
                }
                "cf_component_close_tag" => found.push((place, kid.kind, Item::Splice(Vec::new()))),
                kind if is_tag(kind) || kind.ends_with("_expression") => {
                    found.push((place, kind, Item::Lower(kid.node, Role::Item)));
                }
                _ if kid.node.child_count() > 0 => work.extend(self.kids(kid.node).into_iter().rev()),
                _ => {}
            }
        }

        let mut items = Vec::new();
        let mut component = None;
        let mut start = span.start;
        self.comments.sort_unstable();
        for (place, kind, item) in found {
            self.page_text(Span { start, end: place.start }, &mut items);
            start = start.max(place.end);
            match kind {
                "cf_component_open_tag" if component.is_none() => component = Some(items.len()),
                "cf_component_close_tag" => self.enclose(&mut items, component.take(), place.end),
                _ => {}
            }
            items.push(item);
        }
        self.page_text(Span { start, ..span }, &mut items);
        self.enclose(&mut items, component, span.end);
        items
    }

    /// Adds the text of `span` that is not a comment.
    fn page_text(&self, span: Span, items: &mut Vec<Item<'t>>) {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        let comments = self.comments[first..].iter().take_while(|comment| comment.end <= span.end);
        let mut start = span.start;
        for gap in comments.chain([&Span { start: span.end, ..span }]) {
            let text = Span { start, end: gap.start };
            if !text.of(self.text).trim().is_empty() {
                items.push(Item::leaf(Kind::Text, text));
            }
            start = gap.end;
        }
    }

    /// To the grammar, `<cfcomponent>` is a sibling of its contents.
    fn enclose(&mut self, items: &mut Vec<Item<'t>>, open: Option<usize>, end: u32) {
        let Some(open) = open else { return };
        let contents = items.split_off(open + 1);
        if let Some(Item::Lower(node, _)) = items.pop()
            && let Item::Made(mut raw, mut children) = self.lower(node)
        {
            raw.span.end = end;
            children.extend(contents);
            items.push(Item::Made(raw, children));
        }
    }

    pub(super) fn tag(&mut self, node: Ts<'t>, kind: &str) -> Option<Item<'t>> {
        if !is_tag(kind) && kind != "cf_if_alt" {
            return None;
        }
        let span = self.trim(self.span(node));
        let mut kids = self.kids(node);
        let opens = |kid: &Kid| {
            matches!(kid.kind, "cf_start_tag" | "cf_start_tag_with_selfclose" | "cf_elseif_tag" | "cf_else_tag")
        };
        if let Some(at) = kids.iter().take(2).position(opens) {
            let inner = self.kids(kids[at].node);
            kids.splice(at..=at, inner);
        }
        let head_end = kids.iter().position(|kid| matches!(kid.kind, ">" | "cf_selfclose_void_tag_end"));
        let (head, rest) = kids.split_at(head_end.map_or(kids.len(), |at| at + 1));
        let body_end = rest.iter().position(|kid| matches!(kid.kind, "</cf" | "cf_end_tag" | "cf_if_alt"));
        let (body, tail) = rest.split_at(body_end.unwrap_or(rest.len()));
        let start = head.last().map_or(span.end, |kid| self.span(kid.node).end).min(span.end);
        let end = tail.first().map_or(span.end, |kid| self.trim(self.span(kid.node)).start);
        let body_span = Span { start, end: end.max(start) };
        let is_operand = |kid: &&Kid| kid.node.is_named() && !kid.kind.starts_with("cf_");
        let operands = |role| head.iter().filter(is_operand).map(|kid| Item::Lower(kid.node, role)).collect::<Vec<_>>();

        Some(match kind {
            "cf_set_tag" => {
                let has_var = head.iter().any(|kid| kid.kind == "cf_var");
                Item::Splice(head.iter().filter(is_operand).map(|kid| self.set(*kid, has_var)).collect())
            }
            "cf_return_tag" => Item::new(Kind::Return, span, operands(Role::Value)),
            "cf_script_tag" => Item::Embed(Embedded::Script, body_span, Role::Item),
            "cf_if_tag" | "cf_if_alt" => {
                let block = Item::new(Kind::Block, body_span, self.markup(body, body_span));
                let mut children = operands(Role::Condition);
                if children.is_empty() && kind == "cf_if_alt" {
                    return Some(block);
                }
                children.push(block.role(Role::Then));
                children.extend(
                    tail.iter().filter(|kid| kid.kind == "cf_if_alt").map(|kid| Item::Lower(kid.node, Role::Else)),
                );
                Item::new(Kind::If, span, children)
            }
            _ => {
                let mut children = self.attributes(head);
                let name = self.tag_name(span);
                let kind = tag_kind(name.of(self.text));
                if !rest.is_empty() {
                    let items = self.markup(body, body_span);
                    let (parameters, items): (Vec<_>, Vec<_>) =
                        items.into_iter().partition(|item| kind == Kind::Function && self.is_argument_tag(item));
                    children.extend(parameters.into_iter().map(|parameter| parameter.role(Role::Parameter)));
                    children.push(Item::new(Kind::Block, body_span, items).role(Role::Body));
                }
                match kind {
                    Kind::Function | Kind::Parameter | Kind::Property | Kind::Component => {
                        self.named_by_attribute(kind, span, children)
                    }
                    _ => Item::new(kind, span, children).named(name),
                }
            }
        })
    }

    fn set(&mut self, kid: Kid<'t>, has_var: bool) -> Item<'t> {
        match kid.kind {
            "assignment_expression" => self.lower(kid.node).marked(has_var),
            _ => Item::Lower(kid.node, Role::Item),
        }
    }

    fn is_argument_tag(&self, item: &Item) -> bool {
        let Item::Lower(node, _) = item else { return false };
        self.tag_name(self.trim(self.span(*node))).of(self.text).eq_ignore_ascii_case("argument")
    }

    /// The word after `<cf`.
    fn tag_name(&self, tag: Span) -> Span {
        let rest = tag.of(self.text).get(3..).unwrap_or_default();
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let start = if rest.is_empty() { tag.end } else { tag.start + 3 } as usize;
        Span::new(start, start + length)
    }

    fn attributes(&mut self, head: &[Kid<'t>]) -> Vec<Item<'t>> {
        let mut attributes = Vec::new();
        for kid in head {
            let group = if kid.kind == "cf_tag_attributes" { self.kids(kid.node) } else { vec![*kid] };
            let written = group.iter().filter(|kid| kid.kind == "cf_attribute");
            attributes.extend(written.map(|kid| self.pair(kid.node).role(Role::Attribute)));
        }
        attributes
    }
}

fn is_tag(kind: &str) -> bool {
    let name =
        kind.strip_prefix("cf_").and_then(|kind| kind.strip_suffix("tag")).map(|name| name.trim_end_matches('_'));
    matches!(
        name,
        Some(
            "" | "component_open"
                | "function"
                | "if"
                | "output"
                | "query"
                | "return"
                | "savecontent"
                | "script"
                | "selfclose"
                | "set"
                | "xml"
        )
    )
}

/// The text with each `<` blanked that starts no CFML tag or comment, so that SQL and HTML read as plain text.
pub(super) fn without_html(text: &str) -> String {
    let starts_cfml = |rest: &str| {
        ["<cf", "</cf", "<!---"]
            .iter()
            .any(|open| rest.get(..open.len()).is_some_and(|start| start.eq_ignore_ascii_case(open)))
    };
    text.char_indices().map(|(at, c)| if c == '<' && !starts_cfml(&text[at..]) { ' ' } else { c }).collect()
}
