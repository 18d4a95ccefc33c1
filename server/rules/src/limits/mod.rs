//! What the rules could not check, why, and how to change that.

mod schema;
mod wording;

use std::{
    collections::HashSet,
    mem::{Discriminant, discriminant},
};

use project::Folder;
use syntax::Span;
use wheels::{Cause, Controller, FileKind, Gap, Level, Model, Place, Snapshot};
pub use wording::Limit;
use wording::Subject;

use crate::check::{intended_routes, trusts_api};

/// Collects limits. Gaps of one kind become one entry.
pub struct Limits<'a> {
    snapshot: &'a Snapshot,
    groups: Vec<(Subject, Vec<Gap>)>,
    seen: HashSet<(Place, Discriminant<Cause>)>,
    others: Vec<Limit>,
}

impl<'a> Limits<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, groups: Vec::new(), seen: HashSet::new(), others: Vec::new() }
    }

    /// Those that bear on a check of these files.
    pub fn of_check(snapshot: &'a Snapshot, paths: &[String]) -> Self {
        let mut limits = Self::new(snapshot);
        limits.others.extend((!trusts_api(snapshot)).then(|| wording::unknown_wheels(snapshot)));
        limits.add_shared_functions();
        limits.add_routes();
        limits.add_schema(None);
        for path in paths {
            limits.add_file(path);
        }
        // Any file may use any model.
        for name in snapshot.model_names() {
            limits.add_model(&snapshot.model(&name));
        }
        limits
    }

    /// Those whose cause is in this file, each with its own place.
    pub fn caused_by(snapshot: &'a Snapshot, path: &str) -> Vec<Limit> {
        let mut limits = Self::new(snapshot);
        limits.add_file(path);
        if snapshot.kind_of(path) == FileKind::Routes {
            limits.add_routes();
        } else if path == "box.json" {
            limits.add_shared_functions();
        }
        let groups = std::mem::take(&mut limits.groups);
        let gaps = groups.iter().flat_map(|(subject, gaps)| gaps.iter().map(move |gap| (*subject, gap)));
        // A syntax error has a finding in the same place.
        let gaps = gaps.filter(|(_, gap)| !matches!(gap.cause, Cause::Unparsed(_)));
        limits.others.extend(gaps.map(|(subject, gap)| wording::of(subject, std::slice::from_ref(gap))));
        limits.others.retain(|limit| limit.place.as_ref().is_some_and(|place| &*place.path == path));
        limits.finish()
    }

    /// For a run that shows only errors: without the app's own Wheels, some of them are only warnings.
    pub fn add_missing_wheels(&mut self) {
        if trusts_api(self.snapshot) && !self.snapshot.api().complete {
            self.others.push(wording::missing_wheels());
        }
    }

    /// The plugins, and the app's global functions.
    pub fn add_shared_functions(&mut self) {
        self.add(Subject::Functions, &self.snapshot.mixins().gaps);
        self.add(Subject::Functions, &self.snapshot.globals().gaps);
    }

    pub fn add_file(&mut self, path: &str) {
        let Some(source) = self.snapshot.source(path) else { return };
        if source.skipped().is_some() && !source.crashed {
            return self.add(Subject::Functions, &[Gap::unparsed(&source)]);
        }
        match self.snapshot.kind_of(path) {
            FileKind::Model(name) if !name.is_empty() => self.add_model(&self.snapshot.model(&name)),
            FileKind::Controller(name) if !name.is_empty() => self.add_controller(&self.snapshot.controller(&name)),
            // In these, only near misses are looked for in any case.
            FileKind::Other | FileKind::Test | FileKind::Config | FileKind::Routes | FileKind::Seed => {}
            _ => self.add(Subject::Functions, &self.snapshot.class(path).gaps),
        }
    }

    pub fn add_model(&mut self, model: &Model) {
        self.add(Subject::Functions, &model.class.gaps);
        let has_own_table = || {
            let is_parent = |path: &str| semantic::parents(self.snapshot).0.contains(path);
            model.class.may_be_of_wheels()
                && !model.name.eq_ignore_ascii_case("Model")
                && !model.path.as_deref().is_some_and(is_parent)
        };
        let gaps: Vec<_> = model.gaps.iter().filter(|gap| !gap.is_about_table() || has_own_table()).cloned().collect();
        self.add(Subject::Model, &gaps);
    }

    /// The tables that models have, or the one of this name.
    pub fn add_tables(&mut self, name: Option<&str>) {
        for model in self.snapshot.model_names().iter().map(|model| self.snapshot.model(model)) {
            if name.is_none_or(|name| model.table.as_ref().is_some_and(|table| table.eq_ignore_ascii_case(name))) {
                self.add_model(&model);
            }
        }
        self.groups.retain(|(_, gaps)| gaps[0].is_about_table());
        self.add_schema(name);
    }

    /// The SQL that could not be read, or that about the table of this name.
    pub fn add_schema(&mut self, table: Option<&str>) {
        self.others.extend(schema::limits(self.snapshot, table));
    }

    pub fn add_controller(&mut self, controller: &Controller) {
        self.add(Subject::Functions, &controller.class.gaps);
        self.add(Subject::Controller, &controller.gaps);
    }

    pub fn add_routes(&mut self) {
        let routes = self.snapshot.routes();
        let path = self.snapshot.find(&self.snapshot.app().path_in(Folder::Config, "routes.cfm"));
        let file = path.and_then(|path| self.snapshot.source(&path));
        let start = file.as_ref().map(|file| file.place(Span::default()));
        if !routes.gaps.is_empty() {
            self.add(Subject::Routes, &routes.gaps);
        } else if intended_routes(self.snapshot).is_none() {
            let problem = routes.problems.first().map(|problem| problem.place.clone());
            self.others.push(wording::unread_routes(routes.all.is_empty() && problem.is_none(), problem.or(start)));
        } else if !routes.complete {
            let unsettled = routes.all.iter().find(|route| !route.certain).map(|route| route.origin.place.clone());
            self.others.push(wording::unsettled_routes(unsettled.or(start)));
        }
    }

    fn add(&mut self, subject: Subject, gaps: &[Gap]) {
        // Children repeat the gaps of their parents.
        for gap in gaps.iter().filter(|gap| self.seen.insert((gap.place.clone(), discriminant(&gap.cause)))) {
            let is_alike = |(own, gaps): &&mut (Subject, Vec<Gap>)| {
                *own == subject && discriminant(&gaps[0].cause) == discriminant(&gap.cause)
            };
            match self.groups.iter_mut().find(is_alike) {
                Some((_, gaps)) => gaps.push(gap.clone()),
                None => self.groups.push((subject, vec![gap.clone()])),
            }
        }
    }

    /// A rule that the app has switched off is no loss.
    pub fn finish(mut self) -> Vec<Limit> {
        self.others.extend(self.groups.iter().map(|(subject, gaps)| wording::of(*subject, gaps)));
        if let Ok(options) = &*self.snapshot.options() {
            for limit in &mut self.others {
                limit.rules.retain(|rule| options.rules.get(*rule) != Some(&Level::Off));
            }
        }
        self.others.retain(|limit| !limit.rules.is_empty());
        self.others
    }
}
