//! Functions that are added to every component: the app's global ones, and those of plugins and packages.

use std::sync::Arc;

use super::{
    Class, Definition, Snapshot,
    eval::{Invocation, Value},
};
use project::Folder;

#[derive(Debug, Clone)]
pub struct Mixin {
    pub definition: Definition,
    /// In lower case: `controller`, `model`, `mapper` and so on, or `global` for all.
    pub targets: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Mixins {
    pub all: Vec<Mixin>,
    /// False when a plugin is still a zip file, or is not installed, or does not parse.
    pub complete: bool,
}

impl Mixins {
    /// The functions that reach `target`, such as `controller` (views too) or `model`.
    pub fn for_target<'a>(&'a self, target: &str) -> impl Iterator<Item = &'a Definition> {
        let reaches = move |mixin: &&Mixin| mixin.targets.iter().any(|own| own == "global" || own == target);
        self.all.iter().filter(reaches).map(|mixin| &mixin.definition)
    }

    fn add(&mut self, snapshot: &Snapshot, path: &str, default_targets: &str) {
        let class = snapshot.class(path);
        self.complete &= class.complete;
        let source = snapshot.source(path);
        let for_component = source.as_ref().and_then(|source| source.component()?.attribute("mixin")?.constant());
        for definition in
            class.functions().filter(|definition| definition.is_public() && !definition.function().is_named("init"))
        {
            let own = definition.function().attribute("mixin").and_then(syntax::Node::constant);
            let targets = own.as_deref().or(for_component.as_deref()).unwrap_or(default_targets);
            let targets = targets.split(',').map(|target| target.trim().to_lowercase()).collect();
            self.all.push(Mixin { definition: definition.clone(), targets });
        }
    }
}

impl Snapshot {
    /// The functions of `global/functions.cfm` and its includes.
    pub fn globals(&self) -> Arc<Class> {
        struct Globals(Arc<Class>);
        let globals = self.derive("", |snapshot| {
            let in_folder = |folder| snapshot.find(&snapshot.app().path_in(folder, "functions.cfm"));
            let path = in_folder(Folder::Global).or_else(|| in_folder(Folder::Events));
            Globals(path.map_or_else(|| Arc::new(Class::empty()), |path| snapshot.class(&path)))
        });
        globals.0.clone()
    }

    /// The functions of the plugins in `plugins/` and the packages in `vendor/`.
    pub fn mixins(&self) -> Arc<Mixins> {
        self.derive("", |snapshot| {
            let mut mixins = Mixins { all: Vec::new(), complete: true };
            for name in snapshot.names_in("plugins") {
                match name.strip_suffix(".zip") {
                    Some(zip) => {
                        mixins.complete &=
                            snapshot.find(&format!("plugins/{}", zip.split('-').next().unwrap_or(zip))).is_some()
                    }
                    None => snapshot
                        .entry_points("plugins", &name)
                        .iter()
                        .for_each(|path| mixins.add(snapshot, path, "global")),
                }
            }
            for name in snapshot.names_in("vendor").into_iter().filter(|name| name != "wheels") {
                let manifest = snapshot.json(&format!("vendor/{name}/package.json"));
                if let Some(targets) =
                    manifest.as_ref().map(|manifest| manifest["provides"]["mixins"].as_str().unwrap_or("none"))
                {
                    snapshot.entry_points("vendor", &name).iter().for_each(|path| mixins.add(snapshot, path, targets));
                }
            }
            let manifest = snapshot.json("box.json").unwrap_or_default();
            let installed =
                manifest["installPaths"].as_object().into_iter().flatten().filter_map(|(_, path)| path.as_str());
            mixins.complete &=
                installed.filter(|path| path.contains("plugins/")).all(|path| snapshot.find(path).is_some());
            mixins
        })
    }

    /// Whether a call that `config()` makes to an unknown function could declare more: it may be a plugin's.
    pub(super) fn may_declare(&self, call: &Invocation) -> bool {
        let is_plugins = || {
            let mixins = self.mixins();
            !mixins.complete
                || !self.globals().complete
                || mixins.all.iter().any(|mixin| mixin.definition.function().is_named(&call.name))
        };
        call.arguments.iter().any(|argument| argument.value == Value::This)
            || (call.receiver.is_none() && (matches!(call.name.as_str(), "invoke" | "evaluate") || is_plugins()))
    }

    /// The component named like its folder, or else every one at the folder's top.
    fn entry_points(&self, parent: &str, name: &str) -> Vec<String> {
        let folder = format!("{parent}/{name}");
        let all = || {
            self.names_in(&folder)
                .into_iter()
                .filter(|file| file.ends_with(".cfc"))
                .map(|file| format!("{folder}/{file}"))
        };
        self.find(&format!("{folder}/{name}.cfc")).map_or_else(|| all().collect(), |path| vec![path])
    }

    fn json(&self, path: &str) -> Option<serde_json::Value> {
        serde_json::from_str(self.source(path)?.text()).ok()
    }
}
