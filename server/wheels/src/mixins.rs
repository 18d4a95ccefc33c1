//! Functions that are added to every component: the app's global ones, and those of plugins and packages.

use std::sync::Arc;

use project::Folder;
use syntax::{Kind, Name, Role, Span, is_one_of};

use super::{
    Cause, Class, Definition, FastMap, Gap, Snapshot,
    eval::{Invocation, Value},
};

/// Where Wheels keeps what a `config()` has declared.
const CLASS_DATA: &[&str] = &[
    "associations",
    "calculatedProperties",
    "enums",
    "filters",
    "keys",
    "mapping",
    "properties",
    "scopes",
    "tableName",
    "verifications",
];

#[derive(Debug, Clone)]
pub struct Mixin {
    pub definition: Definition,
    /// In lower case: `controller`, `model`, `mapper` and so on, or `global` for all.
    pub targets: Vec<String>,
    /// The name of its plugin. A package's function has none.
    pub plugin: Option<String>,
}

/// A folder in `plugins/`, or a zip there that is not unpacked.
pub struct Plugin {
    /// What Wheels keeps it under.
    pub name: String,
    pub path: String,
    /// The components whose functions it adds. A zip that cannot be read has none.
    pub entry_points: Vec<String>,
}

impl Mixin {
    fn reaches(&self, target: &str) -> bool {
        self.targets.iter().any(|own| own == "global" || own == target)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Mixins {
    pub all: Vec<Mixin>,
    /// Whether there are no `gaps`.
    pub complete: bool,
    /// The plugins that are not installed, or cannot be read in full.
    pub gaps: Vec<Gap>,
    /// Positions in `all`.
    by_name: FastMap<Name, Vec<usize>>,
}

impl Mixins {
    /// The functions that reach `target`, such as `controller` (views too) or `model`.
    pub fn for_target<'a>(&'a self, target: &str) -> impl Iterator<Item = &'a Definition> {
        self.all.iter().filter(move |mixin| mixin.reaches(target)).map(|mixin| &mixin.definition)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Mixin> {
        self.by_name.get(&Name::new(name)).into_iter().flatten().map(|&position| &self.all[position])
    }

    pub fn function(&self, target: &str, name: &str) -> Option<&Definition> {
        self.mixin(target, name).map(|mixin| &mixin.definition)
    }

    pub fn mixin(&self, target: &str, name: &str) -> Option<&Mixin> {
        self.named(name).find(|mixin| mixin.reaches(target))
    }

    /// Whether a plugin that cannot be read could have a function of this name.
    pub fn may_hide(&self, name: &str) -> bool {
        self.gaps.iter().any(|gap| gap.may_hold(name))
    }

    fn add(&mut self, snapshot: &Snapshot, path: &str, default_targets: &str, plugin: Option<&str>) {
        let class = snapshot.class(path);
        self.gaps.extend(class.gaps.iter().cloned());
        let source = snapshot.source(path);
        let for_component = source.as_ref().and_then(|source| source.component()?.attribute("mixin")?.constant());
        for definition in
            class.functions().filter(|definition| definition.is_public() && !definition.function().is_named("init"))
        {
            let own = definition.function().attribute("mixin").and_then(syntax::Node::constant);
            let targets = own.as_deref().or(for_component.as_deref()).unwrap_or(default_targets);
            let targets = targets.split(',').map(|target| target.trim().to_lowercase()).collect();
            self.by_name.entry(definition.function().key()).or_default().push(self.all.len());
            self.all.push(Mixin { definition: definition.clone(), targets, plugin: plugin.map(String::from) });
        }
    }

    fn add_plugins(&mut self, snapshot: &Snapshot) {
        for plugin in snapshot.plugins() {
            if plugin.entry_points.is_empty() {
                self.gaps.push(Gap::in_file(Cause::UnreadableZip, &plugin.path));
            }
            for path in &plugin.entry_points {
                self.add(snapshot, path, "global", Some(&plugin.name));
            }
        }
    }

    fn add_packages(&mut self, snapshot: &Snapshot) {
        for name in snapshot.names_in("vendor").into_iter().filter(|name| name != "wheels") {
            let Some(manifest) = snapshot.json(&format!("vendor/{name}/package.json")) else { continue };
            let targets = manifest["provides"]["mixins"].as_str().unwrap_or("none");
            for path in snapshot.entry_points(&format!("vendor/{name}"), &name) {
                self.add(snapshot, &path, targets, None);
            }
        }
    }

    fn note_missing_plugins(&mut self, snapshot: &Snapshot) {
        let Some((source, manifest)) = snapshot.source("box.json").zip(snapshot.json("box.json")) else { return };
        let present = snapshot.names_in("plugins");
        for (name, path) in manifest["installPaths"].as_object().into_iter().flatten() {
            let path = path.as_str().unwrap_or_default();
            let Some((_, folder)) = path.trim_end_matches('/').split_once("plugins/") else { continue };
            let is_zipped = present.iter().filter_map(|name| plugin_in_zip(name)).any(|it| is_one_of(it, &[folder]));
            if !is_zipped && snapshot.find(path).is_none() {
                let span = source.text().find(path).map(|start| Span::new(start, start + path.len()));
                let place = source.place(span.unwrap_or_default());
                self.gaps.push(Gap { cause: Cause::PluginNotInstalled(name.clone()), place });
            }
        }
    }
}

/// `Money` for `Money-1.0.zip`, which is the folder that Wheels unpacks it to.
fn plugin_in_zip(file: &str) -> Option<&str> {
    file.strip_suffix(".zip")?.split('-').next()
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

    pub fn plugins(&self) -> Vec<Plugin> {
        let plugin = |file: String| {
            let zipped = plugin_in_zip(&file);
            if zipped.is_some_and(|name| self.find(&format!("plugins/{name}")).is_some()) {
                return None;
            }
            let (name, path) = (zipped.unwrap_or(&file).to_owned(), format!("plugins/{file}"));
            let entry_points = self.entry_points(&path, &name);
            (zipped.is_some() || !entry_points.is_empty()).then_some(Plugin { name, path, entry_points })
        };
        self.names_in("plugins").into_iter().filter_map(plugin).collect()
    }

    /// The functions of the plugins in `plugins/`, zipped or not, and of the packages in `vendor/`.
    pub fn mixins(&self) -> Arc<Mixins> {
        self.derive("", |snapshot| {
            let mut mixins = Mixins::default();
            mixins.add_plugins(snapshot);
            mixins.add_packages(snapshot);
            mixins.note_missing_plugins(snapshot);
            mixins.complete = mixins.gaps.is_empty();
            mixins
        })
    }

    /// The gap that a call in the `config()` of a `model` or a `controller` leaves, if it may declare things unseen.
    pub(super) fn hidden_declarations(&self, target: &str, class: &Class, call: &Invocation) -> Option<Gap> {
        let hands_itself_over = call.arguments.iter().any(|argument| argument.value == Value::This);
        let may_declare = hands_itself_over || (call.receiver.is_none() && self.is_opaque(target, class, &call.name));
        may_declare.then(|| Gap { cause: Cause::UnknownCall(self.written_name(call)), place: call.place.clone() })
    }

    pub(super) fn written_name(&self, call: &Invocation) -> String {
        self.source(&call.place.path).map_or(call.name.clone(), |source| call.place.span.of(source.text()).into())
    }

    /// Whether the evaluator cannot see what a bare call of this name does.
    fn is_opaque(&self, target: &str, class: &Class, name: &str) -> bool {
        let mixins = self.mixins();
        if let Some(definition) = mixins.function(target, name) {
            return uses_class_data(definition);
        }
        let may_be_unread = mixins.may_hide(name) || self.globals().may_hide(name) || class.may_hide(name);
        let is_known = || name.starts_with("new ") || lucee::is_built_in(name) || !self.api().named(name).is_empty();
        matches!(name, "invoke" | "evaluate") || (may_be_unread && !is_known())
    }

    /// The component that is named like its plugin, or else every one at the folder's top.
    fn entry_points(&self, folder: &str, name: &str) -> Vec<String> {
        if let Some(path) = self.find(&format!("{folder}/{name}.cfc")) {
            return vec![path];
        }
        let components = self.names_in(folder).into_iter().filter(|file| file.ends_with(".cfc"));
        components.map(|file| format!("{folder}/{file}")).collect()
    }

    fn json(&self, path: &str) -> Option<serde_json::Value> {
        serde_json::from_str(self.source(path)?.text()).ok()
    }
}

/// Whether a plugin's function goes past the declaring functions, to the data behind them.
fn uses_class_data(definition: &Definition) -> bool {
    let members = definition.function().descendants().filter(|node| node.kind() == Kind::Member);
    let mut receivers = members.filter(|it| is_one_of(it.name(), CLASS_DATA)).filter_map(|it| it.child(Role::Receiver));
    receivers.any(|receiver| is_one_of(receiver.name(), &["class", "$class", "$classData"]))
}
