//! Near misses among properties, for where the columns or the model are not known for sure.

use std::collections::{BTreeSet, HashMap};

use project::inflect::capitalize;
use semantic::{Clause, Mention, Target};
use wheels::Model;

use crate::{
    prelude::*,
    spelling::differ_in_number,
    words::{count_word, is_written_once},
};

/// Wheels fills these by itself, so nearly every table has them.
const USUAL: [&str; 3] = ["createdAt", "updatedAt", "deletedAt"];

/// Reports each name in these clauses that the app writes just once, and that is one slip from a known property.
pub fn report(check: &Check, found: &mut Findings, is_checked: impl Fn(Clause) -> bool) {
    let mut known_by_model: HashMap<&str, Known> = HashMap::new();
    for mention in check.all_mentions().iter().filter(|mention| !mention.computed) {
        let Target::Column { models, clause } = &mention.target else { continue };
        if !is_checked(*clause) || mention.property(check.snapshot).is_some() {
            continue;
        }
        let name = mention.name.as_str();
        for model in models {
            known_by_model.entry(model).or_insert_with(|| Known::of(check, &check.snapshot.model(model)));
        }
        let known = || models.iter().map(|model| &known_by_model[model.as_str()]);
        let declared = || known().flat_map(|known| &known.declared).map(String::as_str);
        if declared().any(|own| own.eq_ignore_ascii_case(name)) {
            continue;
        }
        let meant = near_miss(name, declared()).or_else(|| near_use(check, name, known()));
        if let Some(meant) = meant.filter(|_| is_alone(check, mention, *clause)) {
            let meant = if *clause == Clause::Finder { capitalize(meant) } else { meant.into() };
            found
                .add(
                    mention.span,
                    format!("`{name}` is no known property of `{}`, and no other code has this name.", models[0]),
                )
                .lower_unless(false, Severity::Warning)
                .suggest(name, Some(meant));
        }
    }
}

/// A name that is only used is known by being used again. Its plural may well be another column.
fn near_use<'k>(check: &Check, name: &str, known: impl Iterator<Item = &'k Known>) -> Option<&'k str> {
    let used = known.flat_map(|known| &known.used).map(String::as_str);
    let used = used.filter(|own| own.len() > 4 && !differ_in_number(own, name));
    near_miss(name, used).filter(|meant| !is_written_once(check, meant))
}

fn is_alone(check: &Check, mention: &Mention, clause: Clause) -> bool {
    match clause {
        // The name is a part of the method's.
        Clause::Finder => {
            count_word(check.source.text(), &mention.name) == 0
                && is_written_once(check, mention.node.name())
                && crate::words::files_with(check.snapshot, &mention.name) == 0
        }
        _ => is_written_once(check, &mention.name),
    }
}

struct Known {
    declared: Vec<String>,
    /// What this file and the model's own take for its properties, if its columns are not known.
    used: BTreeSet<String>,
}

impl Known {
    fn of(check: &Check, model: &Model) -> Self {
        let mut declared: Vec<String> = model.properties.iter().map(|property| property.name.clone()).collect();
        declared.extend(model.virtual_properties.iter().map(|name| name.text.clone()));
        declared.extend(model.associations.iter().map(|association| association.name.text.clone()));
        let mut used = BTreeSet::new();
        used.extend(model.validations.iter().map(|validation| validation.property.text.clone()));
        if !model.lists_all_properties() {
            declared.extend(USUAL.map(String::from));
            used.extend(uses_in_file(check, model));
            used.extend(uses_in_model(check, model));
        }
        Self { declared, used }
    }
}

fn uses_in_file(check: &Check, model: &Model) -> impl Iterator<Item = String> {
    let is_its =
        |mention: &&Mention| matches!(&mention.target, Target::Column { models, .. } if models[0] == model.name);
    check.all_mentions().iter().filter(is_its).map(|mention| mention.name.clone())
}

/// Each `this.name`.
fn uses_in_model(check: &Check, model: &Model) -> Vec<String> {
    let Some(source) = model.path.as_ref().and_then(|path| check.snapshot.source(path)) else { return Vec::new() };
    let is_own = |member: &Node| member.child(Role::Receiver).is_some_and(|on| on.is_identifier("this"));
    source.nodes_of(Kind::Member).filter(is_own).map(|member| member.name().to_owned()).collect()
}
