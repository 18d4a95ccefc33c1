//! What goes with each type.

use codegen::{
    conventions::Conventions,
    inverse,
    names::{self, ComponentName},
};
use project::{
    Folder,
    plan::{Action, Plan},
};
use wheels::{AssociationKind, Model, Subject, specs};

use super::{
    drop_table,
    kept::{self, Kept},
    lines,
    referrers::{self, Referrer, Removed, is_deleted},
    routes, shared_code,
    target::{Kind, Target},
};
use crate::{
    Error, Result,
    generate::{ADMIN_GATE, Helper, ResourceKind, gate_code},
};

pub struct Removal<'a> {
    plan: &'a mut Plan,
    conventions: &'a Conventions,
    gone: Removed,
    /// The files that the target is, as opposed to those that go along with it.
    named: Vec<String>,
    kept: Kept,
    /// The file of the controller whose views are the target.
    owner: Option<String>,
}

impl<'a> Removal<'a> {
    pub fn new(plan: &'a mut Plan, conventions: &'a Conventions) -> Self {
        Self { plan, conventions, gone: Removed::default(), named: Vec::new(), kept: Kept::new(), owner: None }
    }

    pub fn remove(&mut self, target: &Target) -> Result<()> {
        let (snapshot, empty) = (&self.conventions.snapshot, self.plan.clone());
        // A file that stays keeps what it needs in turn, so the plan is made again until no more stay.
        loop {
            self.plan_target(target)?;
            let more = kept::in_use(self.plan, snapshot, &self.named, self.owner.as_deref());
            if more.is_empty() {
                break;
            }
            self.kept.extend(more);
            (*self.plan, self.gone) = (empty.clone(), Removed::default());
        }
        shared_code::plan(self.plan, self.conventions)?;
        if !self.kept.is_empty() {
            let after = self.conventions.after(&[self.plan]).snapshot;
            kept::note_unguarded(self.plan, &self.kept, &self.gone.controllers, &after);
        }
        Ok(())
    }

    fn plan_target(&mut self, target: &Target) -> Result<()> {
        let snapshot = &self.conventions.snapshot;
        match target.kind {
            Kind::View => self.view(&target.name)?,
            Kind::Resource | Kind::Api | Kind::Admin => self.resource(target.kind, target.component()?)?,
            Kind::Model => {
                let model = snapshot.model(&target.component()?.dotted());
                self.named.extend(model.path.as_deref().map(String::from));
                self.model(&model)?
            }
            Kind::Controller => {
                self.named.extend(snapshot.controller(&target.component()?.dotted()).path.as_deref().map(String::from));
                self.controller(&target.component()?)?;
                routes::plan_for_actions(self.plan, &target.component()?.dotted(), self.conventions)?
            }
            Kind::Route => {
                routes::plan(self.plan, &target.component()?.dotted(), self.conventions)?;
                if self.plan.changes().is_empty() {
                    routes::plan_named(self.plan, &target.name, self.conventions)?;
                }
            }
            Kind::Helper => self.helper(&target.name)?,
            Kind::ModelSpec => self.spec(Subject::Model, &target.component()?.path())?,
            Kind::ControllerSpec => self.spec(Subject::Controller, &target.component()?.path())?,
            Kind::Specs => {
                self.spec(Subject::Model, &target.component()?.path())?;
                self.spec(Subject::Controller, &target.component()?.path())?;
            }
        }
        if matches!(target.kind, Kind::Helper | Kind::ModelSpec | Kind::ControllerSpec | Kind::Specs) {
            self.named.extend(self.plan.changes().iter().map(|change| change.path.clone()));
        }
        if !self.plan.changes().is_empty() {
            return Ok(());
        }
        let known = if target.kind == Kind::Controller { snapshot.controller_names() } else { snapshot.model_names() };
        let nearest = project::nearest(&target.name, known.iter().map(String::as_str));
        let hint = match nearest.filter(|name| !name.eq_ignore_ascii_case(&target.name)) {
            Some(name) => format!("Did you mean `{name}`?"),
            None => "Give the type and the name as they were given to `generate`.".into(),
        };
        Err(Error::bad_input(format!("There is nothing of that type to destroy for `{}`.", target.name), hint))
    }

    pub fn referrers(&self) -> Vec<Referrer> {
        referrers::find(self.plan, &self.gone, self.conventions)
    }

    /// The folders that may be empty afterwards, the deepest first. Those that every app has are not among them.
    pub fn own_folders(&self) -> Vec<String> {
        let (config, app) = (&self.conventions.config, self.conventions.app());
        let kept = [
            &config.models[0],
            &config.controllers[0],
            &config.views,
            &specs::folder(&self.conventions.snapshot),
            app.folder(Folder::Events),
            app.folder(Folder::Tests),
        ];
        let deleted = self.plan.changes().iter().filter(|change| matches!(change.action, Action::Delete(_)));
        let parents = deleted.flat_map(|change| change.path.match_indices('/').map(|(at, _)| &change.path[..at]));
        let mut folders: Vec<_> = parents.filter(|folder| !kept.contains(folder)).map(String::from).collect();
        folders.sort_by(|one, other| other.cmp(one));
        folders.dedup();
        folders
    }

    fn file(&mut self, path: &str) -> Result<()> {
        let app = self.conventions.app();
        let is_planned = |path: &str| self.plan.changes().iter().any(|change| change.path == path);
        let Some(path) = app.find(path).filter(|path| app.absolute(path).is_file() && !is_planned(path)) else {
            return Ok(());
        };
        match self.kept.get(&path) {
            Some(reason) => self.plan.skip(&path, reason),
            None => self.plan.delete(&path)?,
        }
        Ok(())
    }

    fn spec(&mut self, subject: Subject, name: &str) -> Result<()> {
        self.file(&specs::path_for(&self.conventions.snapshot, subject, name))
    }

    /// A bare name takes everything of the model. Otherwise the model stays while something else uses it.
    fn resource(&mut self, kind: Kind, typed: ComponentName) -> Result<()> {
        let model = self.conventions.model_meant(&typed.name);
        let plural = self.conventions.config.inflector.pluralize(&model.name);
        names::not_among("something to destroy", &model.name, &["Model"], "a base component that the app needs")?;

        let takes_all = kind == Kind::Resource && typed.folders.is_empty();
        let face = match kind {
            Kind::Api => ResourceKind::Api,
            Kind::Admin => ResourceKind::Admin,
            _ => ResourceKind::Pages,
        };
        let mut controllers = vec![ComponentName { folders: face.folders(typed.folders), name: plural }];
        for other in self.conventions.controllers_of(&model.name).iter().filter(|_| takes_all) {
            controllers.push(ComponentName::parse("a controller", &other.name)?);
        }
        for controller in &controllers {
            self.controller(controller)?;
            routes::plan(self.plan, &controller.dotted(), self.conventions)?;
        }
        self.unused_gate()?;

        if takes_all {
            self.named.extend(model.path.as_deref().map(String::from));
            return self.model(&model);
        }
        if kind != Kind::Admin && !self.plan.changes().is_empty() && model.path.is_some() {
            let mut plan = self.plan.clone();
            let mut trial = Removal::new(&mut plan, self.conventions);
            trial.model(&model)?;
            let gone = Removed { models: vec![model.name.clone()], ..Removed::default() };
            match referrers::find(&plan, &gone, self.conventions).first() {
                Some(user) => self.plan.note(format!("The model {} stays, because {} uses it.", model.name, user.path)),
                None => self.model(&model)?,
            }
        }
        Ok(())
    }

    fn model(&mut self, model: &Model) -> Result<()> {
        self.spec(Subject::Model, &model.name.replace('.', "/"))?;
        let Some(path) = &model.path else { return Ok(()) };
        self.file(path)?;
        self.gone.models.push(model.name.clone());
        self.inverses(model)?;
        drop_table::plan(self.plan, model, self.conventions)
    }

    /// An association goes only while it is exactly what `--inverse` writes.
    fn inverses(&mut self, child: &Model) -> Result<()> {
        for association in child.associations.iter().filter(|one| one.kind == AssociationKind::BelongsTo) {
            let parent = self.conventions.snapshot.model(&association.model);
            let (Some(path), [key]) = (&parent.path, association.foreign_key.as_slice()) else { continue };
            if is_deleted(self.plan, path) {
                continue;
            }
            let mut calls: Vec<_> = [false, true]
                .map(|is_unique| inverse::call(&child.name, &parent.name, key, is_unique, self.conventions))
                .into();
            let others = child.associations.iter().map(|other| &*other.name.text);
            calls.extend(others.map(|other| inverse::through(&child.name, &parent.name, key, other, self.conventions)));
            lines::remove_all(self.plan, path, |file| {
                let call =
                    file.calls().find(|call| calls.iter().any(|ours| ours == call.text()) && !call.is_conditional())?;
                let (before, after) =
                    (&file.text()[..call.span().start as usize], &file.text()[call.span().end as usize..]);
                let (opening, closing) = [("<cfset ", ">"), ("", ";")]
                    .into_iter()
                    .find(|(opening, closing)| before.ends_with(opening) && after.starts_with(closing))?;
                Some(before.len() - opening.len()..call.span().end as usize + closing.len())
            })?;
        }
        Ok(())
    }

    fn controller(&mut self, name: &ComponentName) -> Result<()> {
        let controller = self.conventions.snapshot.controller(&name.dotted());
        // Without a controller, a folder such as views/shared is nothing that a generator wrote.
        let Some(path) = &controller.path else { return Ok(()) };
        self.file(path)?;
        if is_deleted(self.plan, path) {
            self.gone.controllers.push(controller.name.clone());
        }
        self.views(name)?;
        self.spec(Subject::Controller, &name.path())?;
        // The official CLI runs the folders into the spec's name, which may also be another controller's.
        let joined = name.path().replace('/', "");
        match self.conventions.snapshot.controller(&joined).path {
            Some(_) => Ok(()),
            None => self.spec(Subject::Controller, &joined),
        }
    }

    /// The folders below belong to other controllers where this one is also a namespace.
    fn views(&mut self, controller: &ComponentName) -> Result<()> {
        let (app, path) = (self.conventions.app(), controller.path());
        // A controller needs no file, so a route may be all that shows one.
        let below = format!("{}.", controller.dotted().to_lowercase());
        let is_namespace = app.find(&format!("{}/{path}", self.conventions.config.controllers[0])).is_some()
            || self.conventions.snapshot.routes().all.iter().any(|it| it.target().0.to_lowercase().starts_with(&below));
        let folders =
            [self.conventions.views_of(&path), format!("{}/views/{path}", specs::folder(&self.conventions.snapshot))];
        for folder in folders.iter().filter_map(|folder| app.find(folder)) {
            let is_own =
                |file: &String| !is_namespace || !file.get(folder.len() + 1..).is_some_and(|rest| rest.contains('/'));
            app.files_under(&folder).into_iter().filter(is_own).try_for_each(|file| self.file(&file))?;
        }
        Ok(())
    }

    /// `posts/show`, or all views of `posts`.
    fn view(&mut self, name: &str) -> Result<()> {
        let name = name.strip_suffix(".cfm").unwrap_or(name);
        if let Some((controller, action)) = name.rsplit_once('/') {
            names::identifier("a view", action.strip_prefix('_').unwrap_or(action))?;
            let folder = self.conventions.views_of(&ComponentName::parse("a controller", controller)?.path());
            let path = format!("{folder}/{action}.cfm");
            self.named.extend(self.conventions.app().find(&path));
            self.file(&path)?;
        }
        if let Some(controller) = ComponentName::parse("a controller", name)
            .map(Some)
            .or_else(|error| if name.contains('/') { Ok(None) } else { Err(error) })?
            && self.plan.changes().is_empty()
        {
            self.owner = self.conventions.snapshot.controller(&controller.dotted()).path.as_deref().map(String::from);
            self.views(&controller)?;
        }
        Ok(())
    }

    fn helper(&mut self, name: &str) -> Result<()> {
        let (helper, snapshot) = (Helper::named(name, self.conventions)?, &self.conventions.snapshot);
        self.file(&helper.path)?;
        let shared = snapshot.find(&format!("{}/helpers.cfm", self.conventions.config.views));
        let Some(source) = shared.and_then(|path| snapshot.source(&path)) else { return Ok(()) };
        for function in source.functions() {
            let line = helper.forwarder(function.name());
            if lines::remove_all(self.plan, &source.path, |file| file.text().find(&line).map(|at| at..at + line.len()))?
            {
                self.gone.functions.push(function.name().into());
            }
        }
        Ok(())
    }

    /// The admin gate goes with the last controller behind it, unless the app has put its own rule there.
    fn unused_gate(&mut self) -> Result<()> {
        let snapshot = &self.conventions.snapshot;
        let Some(gate) = snapshot.find(&self.conventions.controller_path(ADMIN_GATE)) else { return Ok(()) };
        let all = snapshot.controller_names().into_iter().map(|name| snapshot.controller(&name));
        let behind = all.filter(|controller| controller.class.lineage.iter().skip(1).any(|path| **path == gate));
        let behind: Vec<_> = behind.filter_map(|controller| controller.path.clone()).collect();
        if behind.is_empty() || !behind.iter().all(|path| is_deleted(self.plan, path)) {
            return Ok(());
        }
        if self.plan.read(&gate)?.text().lines().eq(gate_code(self.conventions)?.lines()) {
            return self.file(&gate);
        }
        self.plan.skip(&gate, "has your changes");
        Ok(())
    }
}
