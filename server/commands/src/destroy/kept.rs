//! The files that would go along with what is destroyed, and stay because other code needs them.

use std::collections::BTreeMap;

use project::plan::{Action, Plan};
use wheels::{FileKind, Snapshot, Source};

use super::uses;

/// Each path with the reason that it stays.
pub type Kept = BTreeMap<String, String>;

/// Of the files that `plan` deletes, those that a file which stays needs. The `named` ones were asked for.
/// What `owner` needs does not count: it is the controller whose views are to go.
pub fn in_use(plan: &Plan, snapshot: &Snapshot, named: &[String], owner: Option<&str>) -> Kept {
    let deleted = plan.changes().iter().filter(|change| matches!(change.action, Action::Delete(_)));
    let deleted: Vec<String> = deleted.map(|change| change.path.clone()).collect();
    let others: Vec<String> = deleted.iter().filter(|path| !named.contains(path)).cloned().collect();
    let mut staying = if others.is_empty() { Vec::new() } else { snapshot.files() };
    staying.retain(|path| !deleted.contains(path) && Some(path.as_str()) != owner);

    let mut kept = Kept::new();
    for source in snapshot.sources(&staying) {
        for (path, span) in uses::of(snapshot, &source, &others) {
            kept.entry(path.into()).or_insert_with(|| format!("{}:{} uses it", source.path, source.place(span).line));
        }
        if let Some(helpers) = helpers_called(snapshot, &source).filter(|path| others.contains(path)) {
            kept.entry(helpers).or_insert_with(|| format!("{} calls one of its functions", source.path));
        }
    }
    kept
}

/// The `helpers.cfm` beside a template, if the template calls into it.
fn helpers_called(snapshot: &Snapshot, source: &Source) -> Option<String> {
    let helpers = snapshot.source(&snapshot.find(&format!("{}/helpers.cfm", source.path.rsplit_once('/')?.0))?)?;
    let is_called = source.calls().any(|call| call.is_on_self() && helpers.function(call.name()).is_some());
    is_called.then(|| helpers.path.to_string())
}

/// Wheels shows a view even when its controller has no file, and then no filter of that controller guards it.
pub fn note_unguarded(plan: &mut Plan, kept: &Kept, gone: &[String], after: &Snapshot) {
    for path in kept.keys() {
        if let FileKind::View { controller, action } = after.kind_of(path)
            && let Some(name) = gone.iter().find(|name| name.eq_ignore_ascii_case(&controller))
            && after.routes().reaches(name, &action)
        {
            plan.note(format!(
                "A route still leads to {path}, now without the filters of {name}. Move it to the folder of the controller that uses it."
            ));
        }
    }
}
