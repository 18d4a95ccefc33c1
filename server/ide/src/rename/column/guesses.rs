//! Reads such as `session.user.firstName`, whose holder is not known and bears the model's name.

use std::{collections::BTreeSet, sync::Arc};

use semantic::{Analysis, Callee};
use syntax::{Kind, Node, Role, is_one_of};
use wheels::{FileKind, Place, Source};

use super::subject::{Subject, Whose};
use crate::rename::{renaming::Renaming, text};

const BY_ITS_NAME: &str = "it was changed, because what it is read from is named after the model";

/// Runs after all other edits. If the app still gives any struct the old key, a read may mean that one, and stays.
pub fn rename(subject: &Subject, sources: &[Arc<Source>], of_others: &BTreeSet<Place>, renaming: &mut Renaming) {
    let (mut reads, mut is_key_made, mut are_properties_made) = (Vec::new(), false, false);
    for source in sources {
        let analysis = Analysis::new(subject.snapshot, source);
        let is_open = |span| !renaming.is_changed(&source.path, span) && !of_others.contains(&source.place(span));
        for word in text::words(source, &subject.spellings()).filter(|word| is_open(word.span)) {
            if makes_key(subject, &analysis, word.node, word.text()) && analysis.kind != FileKind::Test {
                is_key_made = true;
                are_properties_made |= is_in_properties(word.node);
            }
            if word.node.kind() == Kind::Member && is_read_from_record(subject, &analysis, word.node) {
                reads.push((source, word.span, is_in_properties(word.node)));
            }
        }
    }
    reads.retain(|(.., is_in_properties)| if *is_in_properties { !are_properties_made } else { !is_key_made });
    for (source, span, _) in reads {
        renaming.edit(&source.path, span, subject.new);
        renaming.doubt(source, span, BY_ITS_NAME);
    }
}

/// `properties()` gives a record as a struct, which apps keep under that name.
fn is_in_properties(key: Node) -> bool {
    let holder = match key.kind() {
        Kind::Pair => key.parent().and_then(Node::parent).map(|store| store.child(Role::Target).unwrap_or(store)),
        _ => key.child(Role::Receiver),
    };
    holder.is_some_and(|holder| holder.is_named("properties"))
}

fn makes_key(subject: &Subject, analysis: &Analysis, node: Node, name: &str) -> bool {
    let target = if node.role() == Role::Key { node.parent().unwrap_or(node) } else { node };
    let is_on_other_record =
        |holder| analysis.model_of(holder).is_some() && subject.whose(analysis, holder, name) == Whose::Other;
    match target.kind() {
        Kind::Pair => target.parent().is_some_and(|parent| parent.kind() == Kind::Struct),
        Kind::Member | Kind::Index => {
            target.role() == Role::Target && !target.child(Role::Receiver).is_some_and(is_on_other_record)
        }
        _ => false,
    }
}

fn is_read_from_record(subject: &Subject, analysis: &Analysis, member: Node) -> bool {
    let Some(holder) = member.child(Role::Receiver) else { return false };
    let record = if is_in_properties(member) { holder.child(Role::Receiver).unwrap_or(holder) } else { holder };
    let inflector = &subject.snapshot.config().inflector;
    let is_named = subject.models.iter().any(|model| {
        subject.is_property(model, member.name())
            && is_one_of(record.name(), &[&model.name, &inflector.pluralize(&model.name)])
    });
    let root = std::iter::successors(Some(record), |part| part.child(Role::Receiver)).last().unwrap_or(record);
    let comes_from_outside = |origin: &Node| {
        origin
            .as_call()
            .is_some_and(|call| matches!(analysis.callee(call), Callee::Unknown) && call.receiver().is_none())
    };
    is_named
        && (record != holder || subject.whose(analysis, holder, member.name()) == Whose::Unknown)
        && !is_one_of(root.name(), &["params", "form", "url", "cookie"])
        && !analysis.origins(root).iter().any(comes_from_outside)
}
