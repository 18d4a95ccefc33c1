//! A column's name as a key: of a record, of a struct that fills one, and of a form.

use std::{collections::BTreeSet, sync::Arc};

use semantic::{Analysis, Bound, Callee, Clause, Maker, Mention, Target};
use syntax::{Call, Kind, Node, Role, Span, is_one_of};
use wheels::{ApiScope, FileKind, Model, Source};

use super::subject::{Subject, Whose};
use crate::rename::{
    Renaming,
    text::{self, Word},
};

/// They take a struct or a query and then a key. As members, they take the key first.
#[rustfmt::skip]
const TAKE_A_KEY: &[&str] = &[
    "columnData", "columnExists", "delete", "find", "getCell", "insert", "keyExists", "queryColumnData",
    "queryColumnExists", "queryGetCell", "queryKeyExists", "querySetCell", "querySort", "setCell", "structDelete",
    "structFind", "structInsert", "structKeyExists", "structUpdate", "valueArray",
];

/// The structs whose keys become properties, of our models and of others with such a property.
#[derive(Default)]
pub struct Carriers {
    ours: BTreeSet<Maker>,
    others: BTreeSet<Maker>,
    /// The objects whose fields Wheels' form helpers write, in lower case.
    with_helpers: BTreeSet<String>,
}

impl Carriers {
    pub fn find(subject: &Subject, sources: &[Arc<Source>]) -> Self {
        let mut carriers = Self::default();
        carriers.ours.extend(subject.models.iter().map(|model| Maker::Form(model.name.to_lowercase())));
        for source in sources {
            let analysis = Analysis::new(subject.snapshot, source);
            for call in source.calls() {
                if let Some((model, values)) = written_by(&analysis, call) {
                    carriers.add(subject, &model, values.into_iter().flat_map(|value| makers(&analysis, value)));
                }
                carriers.add_form(subject, &analysis, call);
            }
        }
        for source in sources.iter().filter(|it| subject.snapshot.kind_of(&it.path) == FileKind::Test) {
            carriers.add_posted(&Analysis::new(subject.snapshot, source));
        }
        carriers
    }

    fn add(&mut self, subject: &Subject, model: &Model, makers: impl IntoIterator<Item = Maker>) {
        let name = subject.property_in(model);
        if subject.is_property(model, &name) {
            self.ours.extend(makers);
        } else if model.property(&name).is_some() {
            self.others.extend(makers);
        }
    }

    fn add_form(&mut self, subject: &Subject, analysis: &Analysis, call: Call) {
        let object = call.argument("objectName", 0).and_then(Node::constant);
        let Some(object) = object.filter(|_| call.named("association").is_none()) else { return };
        for mention in analysis.mentions_of(call.node()) {
            if let Target::Column { models, clause: Clause::Form } = &mention.target {
                let (model, object) = (subject.snapshot.model(&models[0]), object.to_lowercase());
                self.with_helpers.extend(subject.is_property(&model, &mention.name).then(|| object.clone()));
                self.add(subject, &model, [Maker::Form(object)]);
            }
        }
    }

    fn include(&self, makers: &[Maker]) -> bool {
        makers.iter().any(|own| self.ours.contains(own)) && !makers.iter().any(|own| self.others.contains(own))
    }

    /// Adds the structs that a spec gives as the fields of a form, as in `params = {post: {title: "a"}}`.
    fn add_posted(&mut self, analysis: &Analysis) {
        for pair in analysis.source.nodes_of(Kind::Pair).filter(|pair| pair.parent().is_some_and(is_params)) {
            if self.include(&[Maker::Form(pair.name().to_lowercase())]) {
                self.ours.extend(pair.child(Role::Value).into_iter().flat_map(|value| analysis.makers_of(value)));
            }
        }
    }
}

/// Whether a literal stands for a request's `params`, or for the body that they come from.
fn is_params(literal: Node) -> bool {
    let is_named = |holder: Node| is_one_of(holder.child(Role::Target).unwrap_or(holder).name(), &["params", "body"]);
    let is_sent = |(call, ..): (Call, _, _)| is_one_of(call.name(), &["processRequest", "post", "put", "patch"]);
    literal.kind() == Kind::Struct
        && (literal.parent().is_some_and(is_named)
            || literal.entry("action").is_some()
            || literal.argument_of().is_some_and(is_sent))
}

/// The model that a call writes to, and the structs that it takes the properties from.
fn written_by<'a>(analysis: &Analysis<'a>, call: Call<'a>) -> Option<(Arc<Model>, Vec<Node<'a>>)> {
    call.arguments().next()?;
    let (surface, callee) = (analysis.surface(call.receiver())?, analysis.callee(call));
    let delegate = callee.delegate();
    let api = analysis.snapshot.api();
    let function = match (&delegate, &callee) {
        (Some((_, function)), _) => api.function(&[ApiScope::Model], function)?,
        (None, Callee::Framework(function)) => function,
        (None, _) => analysis.framework_function(&surface, call.name())?,
    };
    let writes = ["new", "create", "setProperties", "seedOnce", "insertAll", "upsertAll"].contains(&&*function.name)
        || function.name.starts_with("update");
    let bound = writes.then_some(Bound { call, function, by_position: true })?;
    let on = || Some(surface.model.as_ref()?.name.clone());
    let model = delegate.map(|(model, _)| model).or_else(|| bound.text("modelname")).or_else(on)?;
    let rows = bound.get("records").into_iter().flat_map(|records| analysis.origins(records)).flat_map(Node::children);
    let values = [bound.get("properties"), call.named("argumentCollection")].into_iter().flatten().chain(rows);
    Some((analysis.snapshot.model(&model), values.collect()))
}

/// A spec may fill `params` itself, which the flow of values takes for the visitor's.
fn makers(analysis: &Analysis, value: Node) -> Vec<Maker> {
    let around = value.enclosing_function().filter(|_| value.is_identifier("params"));
    let targets = around.into_iter().flat_map(|function| function.descendants());
    let stores = targets.filter(|node| node.is_identifier("params") && node.role() == Role::Target);
    let stored = stores.filter_map(|target| target.parent()?.child(Role::Value));
    stored.chain([value]).flat_map(|value| analysis.makers_of(value)).collect()
}

struct Keys<'a> {
    subject: &'a Subject<'a>,
    carriers: &'a Carriers,
    analysis: &'a Analysis<'a>,
}

pub fn rename(
    subject: &Subject,
    carriers: &Carriers,
    analysis: &Analysis,
    mentions: &[Mention],
    renaming: &mut Renaming,
) {
    let (source, keys) = (analysis.source, Keys { subject, carriers, analysis });
    let olds: Vec<_> = subject.models.iter().map(|model| subject.property_in(model).to_lowercase()).collect();
    for word in text::words(source, &olds).filter(|word| !word.is_resolved(mentions)) {
        if keys.is_key(&word) {
            renaming.edit(&source.path, word.span, subject.new);
        } else if word.owner_before('-').is_some_and(|object| carriers.with_helpers.contains(&object.to_lowercase())) {
            renaming.doubt(source, word.span, "it may be the id that a form helper gives the field");
        }
    }
    // Wheels compares a property with the one that has this word after its name.
    let is_confirmed = |model: &&Arc<Model>| {
        let mut confirmed = model.validations.iter().filter(|own| own.kind == "validatesConfirmationOf");
        confirmed.any(|own| subject.is_property(model, &own.property.text))
    };
    for model in subject.models.iter().filter(is_confirmed) {
        let old = format!("{}confirmation", subject.property_in(model).to_lowercase());
        for word in text::words(source, &[old]) {
            renaming.doubt(source, word.span, "a confirmation takes its name from the property");
        }
    }
}

impl Keys<'_> {
    fn is_key(&self, word: &Word) -> bool {
        let (node, name) = (word.node, word.text());
        let is_field = word.after.starts_with(']') && word.owner_before('[').is_some_and(|own| self.is_form(own));
        match node.kind() {
            Kind::Member => node.child(Role::Receiver).is_some_and(|receiver| self.has_key(receiver, name)),
            Kind::Pair => node.name_span() == word.span && node.parent().is_some_and(|own| self.is_filled(own)),
            Kind::Text => is_field,
            Kind::String => is_field || self.is_in_path(word) || self.is_quoted_key(node, word.span),
            _ => false,
        }
    }

    fn is_form(&self, object: &str) -> bool {
        self.carriers.include(&[Maker::Form(object.to_lowercase())])
    }

    fn is_filled(&self, literal: Node) -> bool {
        literal.kind() == Kind::Struct && self.carriers.include(&self.analysis.makers_of(literal))
    }

    fn has_key(&self, holder: Node, name: &str) -> bool {
        self.subject.whose(self.analysis, holder, name) == Whose::Ours
            || self.carriers.include(&self.analysis.makers_of(holder))
    }

    /// Code in a string: `isDefined("params.post.title")`, or `this.title` in a validation's condition.
    fn is_in_path(&self, word: &Word) -> bool {
        let Some(owner) = word.owner_before('.') else { return false };
        let before_owner = word.before[..word.before.len() - owner.len() - 1].to_lowercase();
        match owner.eq_ignore_ascii_case("this") {
            true => self.subject.whose_in_file(&self.analysis.source.path, word.text()) == Whose::Ours,
            false => before_owner.ends_with("params.") && self.is_form(owner),
        }
    }

    fn is_quoted_key(&self, string: Node, span: Span) -> bool {
        let name = span.of(self.analysis.source.text());
        let items = string.as_str().map(|own| own.list_items()).unwrap_or_default();
        let holders = match items.len() {
            _ if !items.iter().any(|(_, item)| *item == span) => return false,
            1 => Vec::from_iter(holder_of_key(string)),
            _ => Vec::new(),
        };
        holders.into_iter().chain(holders_in_loop(string)).any(|holder| self.has_key(holder, name))
    }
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
