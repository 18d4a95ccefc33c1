//! A column's name as a key: of a record, of a struct that fills one, and of a form.

use std::sync::Arc;

use semantic::{Analysis, Mention};
use syntax::{Kind, Node, Role, Span, is_one_of};
use wheels::{FileKind, Model, Place};

use super::{
    carriers::Carriers,
    subject::{Subject, Whose},
};
use crate::rename::{
    renaming::Renaming,
    text::{self, Word},
};

/// They take a struct or a query and then a key. As members, they take the key first.
#[rustfmt::skip]
const TAKE_A_KEY: &[&str] = &[
    "columnData", "columnExists", "delete", "find", "getCell", "insert", "keyExists", "queryColumnData",
    "queryColumnExists", "queryGetCell", "queryKeyExists", "querySetCell", "querySort", "setCell", "structDelete",
    "structFind", "structInsert", "structKeyExists", "structUpdate", "valueArray",
];

struct Keys<'a> {
    subject: &'a Subject<'a>,
    carriers: &'a Carriers,
    analysis: &'a Analysis<'a>,
}

/// Gives the places that are known to be the keys of something else, and so need no review.
pub fn rename(
    subject: &Subject,
    carriers: &Carriers,
    analysis: &Analysis,
    mentions: &[Mention],
    renaming: &mut Renaming,
) -> Vec<Place> {
    let (source, keys) = (analysis.source, Keys { subject, carriers, analysis });
    let olds: Vec<_> = subject.models.iter().map(|model| subject.property_in(model).to_lowercase()).collect();
    let (mut of_others, mut answered, mut is_permitted) = (Vec::new(), Vec::new(), false);
    for word in text::words(source, &olds).filter(|word| !word.is_resolved(mentions)) {
        match keys.whose(&word) {
            Whose::Ours => {
                is_permitted |= !holders_in_loop(word.node).is_empty();
                renaming.edit(&source.path, word.span, subject.new);
            }
            Whose::Other => of_others.push(source.place(word.span)),
            _ if word.owner_before('-').is_some_and(|object| carriers.has_helpers(object)) => {
                renaming.doubt(source, word.span, "it may be the id that a form helper gives the field");
            }
            _ => answered.extend(keys.is_answered(&word).then_some(word.span)),
        }
    }
    // An API that now takes the new key must also give it, or what a client sends back is lost.
    for span in answered.into_iter().filter(|_| is_permitted) {
        renaming.edit(&source.path, span, subject.new);
        renaming.doubt(source, span, "it was changed, so the clients of this controller must use the new key");
    }
    confirmations(subject, analysis, renaming);
    of_others
}

/// Wheels compares a property with the one that has this word after its name.
fn confirmations(subject: &Subject, analysis: &Analysis, renaming: &mut Renaming) {
    let is_confirmed = |model: &&Arc<Model>| {
        let mut confirmed = model.validations.iter().filter(|own| own.kind == "validatesConfirmationOf");
        confirmed.any(|own| subject.is_property(model, &own.property.text))
    };
    for model in subject.models.iter().filter(is_confirmed) {
        let old = format!("{}confirmation", subject.property_in(model).to_lowercase());
        for word in text::words(analysis.source, &[old]) {
            renaming.doubt(analysis.source, word.span, "a confirmation takes its name from the property");
        }
    }
}

impl Keys<'_> {
    fn whose(&self, word: &Word) -> Whose {
        let node = word.node;
        let form = word.owner_before('[').filter(|_| word.after.starts_with(']'));
        let found = match (node.kind(), form) {
            (Kind::Text | Kind::String, Some(object)) => Some(self.carriers.whose_form(object)),
            (Kind::Member, _) => node.child(Role::Receiver).map(|holder| self.whose_key(holder, word.text())),
            (Kind::Pair, _) => {
                let literal = node.parent().filter(|own| own.kind() == Kind::Struct && node.name_span() == word.span);
                literal.map(|literal| match described_model(literal) {
                    Some(model) => self.whose_key(model, word.text()),
                    None => self.carriers.whose(&self.analysis.makers_of(literal)),
                })
            }
            (Kind::String, _) => self.in_path(word).or_else(|| self.quoted(node, word.span)),
            _ => None,
        };
        found.unwrap_or(Whose::Unknown)
    }

    fn whose_key(&self, holder: Node, name: &str) -> Whose {
        // These also run in models that have no file.
        let is_mixed_in =
            self.analysis.kind == FileKind::Global || self.analysis.kind == FileKind::Model("Model".into());
        let is_own = holder.is_identifier("this") && !is_mixed_in;
        match self.subject.whose(self.analysis, holder, name) {
            Whose::Other if is_own => Whose::Other,
            Whose::Other | Whose::Unknown => self.carriers.whose(&self.analysis.makers_of(holder)),
            of_record => of_record,
        }
    }

    /// Code in a string: `isDefined("params.post.title")`, `assert("post.title")`, or `this.title` in a validation's condition.
    fn in_path(&self, word: &Word) -> Option<Whose> {
        let owner = word.owner_before('.')?;
        if owner.eq_ignore_ascii_case("this") {
            let whose = self.subject.whose_in_file(&self.analysis.source.path, word.text());
            return Some(whose).filter(|whose| *whose != Whose::Other);
        }
        if word.node.argument_of().is_some_and(|(call, ..)| is_one_of(call.name(), &["assert", "isDefined"])) {
            let around = word.node.enclosing_function().map_or(self.analysis.source.root(), |own| own.node());
            let earlier = around.descendants().take_while(|node| *node != word.node);
            let is_bare = !word.before[..word.before.len() - owner.len() - 1].ends_with('.');
            if let Some(variable) = earlier.filter(|node| is_bare && node.is_identifier(owner)).last() {
                return Some(self.whose_key(variable, word.text()));
            }
        }
        let before_owner = word.before[..word.before.len() - owner.len() - 1].to_lowercase();
        before_owner.ends_with("params.").then(|| self.carriers.whose_form(owner))
    }

    fn quoted(&self, string: Node, span: Span) -> Option<Whose> {
        let (name, items) = (span.of(self.analysis.source.text()), string.as_str()?.list_items());
        items.iter().find(|(_, item)| *item == span)?;
        let holders = holder_of_key(string).filter(|_| items.len() == 1).into_iter().chain(holders_in_loop(string));
        let known: Vec<_> = holders.map(|own| self.whose_key(own, name)).filter(|own| *own != Whose::Unknown).collect();
        known.first().copied().filter(|first| known.iter().all(|own| own == first))
    }

    /// As in `return {"title": row.title}`.
    fn is_answered(&self, word: &Word) -> bool {
        let is_read = |node: Node| {
            let holder =
                node.child(Role::Receiver).filter(|_| node.kind() == Kind::Member && node.is_named(word.text()));
            holder.is_some_and(|holder| self.subject.whose(self.analysis, holder, word.text()) == Whose::Ours)
        };
        let literal = word.node.parent().filter(|own| word.node.kind() == Kind::Pair && own.kind() == Kind::Struct);
        literal.and_then(Node::parent).is_some_and(|own| own.kind() == Kind::Return)
            && word.node.descendants().any(is_read)
    }
}

/// A generated controller describes its model's properties in the struct that `fields()` returns.
fn described_model(literal: Node<'_>) -> Option<Node<'_>> {
    literal.parent().filter(|parent| parent.kind() == Kind::Return)?;
    literal.enclosing_function().filter(|function| function.is_named("fields"))?;
    let mut calls = literal.ancestors().last()?.descendants().filter_map(Node::as_call);
    calls.find(|call| call.is_named("new"))?.receiver()
}

/// What this expression is a key of.
fn holder_of_key(key: Node<'_>) -> Option<Node<'_>> {
    let parent = key.parent()?;
    if key.role() == Role::Key {
        return parent.child(Role::Receiver);
    }
    if parent.role() == Role::Attribute && parent.is_named("group") {
        return key.ancestors().find_map(|outer| outer.attribute("query"));
    }
    let (call, _, position) = key.argument_of().filter(|(call, ..)| is_one_of(call.name(), TAKE_A_KEY))?;
    match call.receiver() {
        Some(receiver) => (position == 0).then_some(receiver),
        None => call.positional(0).filter(|_| position == 1),
    }
}

/// What the items of a list are keys of, in `for (name in ListToArray("a,b")) values[name] = …`.
fn holders_in_loop(list: Node<'_>) -> Vec<Node<'_>> {
    let is_wrapper = |node: &Node| {
        matches!(node.kind(), Kind::Array | Kind::Pair | Kind::Output | Kind::String) || node.is_named("listToArray")
    };
    let Some(repeat) = list.ancestors().find(|node| !is_wrapper(node)).filter(|node| node.kind() == Kind::Loop) else {
        return Vec::new();
    };
    let named = repeat.attribute("item").or(repeat.attribute("index")).and_then(Node::constant);
    let item = named.as_deref().and_then(|name| name.rsplit('.').next());
    let Some(item) = repeat.child(Role::Target).map(Node::name).or(item) else { return Vec::new() };
    repeat.descendants().filter(|node| node.is_named(item)).filter_map(holder_of_key).collect()
}
