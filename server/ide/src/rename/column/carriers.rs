//! The structs and the forms whose keys become the properties of a model.

use std::{collections::BTreeSet, sync::Arc};

use semantic::{Analysis, Bound, Callee, Clause, Maker, Target};
use syntax::{Call, Kind, Node, Role, is_one_of};
use wheels::{ApiScope, FileKind, Model, Source};

use super::subject::{Subject, Whose};

/// Those of our models, and those of others with such a property.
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
        let all = subject.snapshot.model_names().into_iter().map(|name| subject.snapshot.model(&name));
        for model in all.chain(subject.models.iter().cloned()) {
            carriers.add(subject, &model, [Maker::Form(model.name.to_lowercase())]);
        }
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

    pub fn whose(&self, makers: &[Maker]) -> Whose {
        let is_among = |known: &BTreeSet<Maker>| makers.iter().any(|own| known.contains(own));
        match (is_among(&self.ours), is_among(&self.others)) {
            (true, false) => Whose::Ours,
            (true, true) => Whose::Shared,
            (false, true) => Whose::Other,
            (false, false) => Whose::Unknown,
        }
    }

    pub fn whose_form(&self, object: &str) -> Whose {
        self.whose(&[Maker::Form(object.to_lowercase())])
    }

    pub fn has_helpers(&self, object: &str) -> bool {
        self.with_helpers.contains(&object.to_lowercase())
    }

    /// Adds the structs that a spec gives as the fields of a form, as in `params = {post: {title: "a"}}`.
    fn add_posted(&mut self, analysis: &Analysis) {
        for pair in analysis.source.nodes_of(Kind::Pair).filter(|pair| pair.parent().is_some_and(is_params)) {
            let known = match self.whose_form(pair.name()) {
                Whose::Ours => &mut self.ours,
                Whose::Other => &mut self.others,
                Whose::Shared | Whose::Unknown => continue,
            };
            known.extend(pair.child(Role::Value).into_iter().flat_map(|value| analysis.makers_of(value)));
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
