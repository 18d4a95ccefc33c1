//! From the names of views, partials and layouts to files under `views/`.

use std::sync::Arc;

use syntax::{Call, Node};

use super::{Class, Snapshot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TemplateKind {
    View,
    Partial,
    Layout,
}

/// A call's argument that names a template.
#[derive(Debug, Clone)]
pub struct TemplateUse<'a> {
    pub kind: TemplateKind,
    pub argument: Node<'a>,
    /// `None` when the name is computed. The file may not exist.
    pub path: Option<String>,
}

impl Snapshot {
    /// The file for `x`, `a/x` or `/a/x` while this controller runs: as on disk, or in lower case if it is missing.
    pub fn template_path(&self, controller: &str, name: &str) -> String {
        // Wheels splits the name as a list, which has no empty last item.
        let name = name.trim_end_matches('/');
        let below =
            name.strip_prefix('/').map_or_else(|| format!("{}/{name}", controller.replace('.', "/")), str::to_owned);
        let path = format!("{}/{}.cfm", self.config().views, below.to_lowercase().replace(".cfm", ""));
        self.find(&path).unwrap_or(path)
    }

    /// Like [`Snapshot::template_path`], with the partial's underscore.
    pub fn partial_path(&self, controller: &str, name: &str) -> String {
        let name = name.trim_end_matches('/');
        let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        self.template_path(controller, &format!("{folder}{}", format!("_{file}").replacen("__", "_", 1)))
    }

    /// The action's own view, if it exists.
    pub fn view(&self, controller: &str, action: &str) -> Option<String> {
        self.find(&self.template_path(controller, action))
    }

    /// The files directly in a controller's view folder: views, partials, its layout and its helpers.
    pub fn templates_of(&self, controller: &str) -> Vec<String> {
        let Some(folder) = self.find(&format!("{}/{}", self.config().views, controller.replace('.', "/"))) else {
            return Vec::new();
        };
        self.names_in(&folder)
            .iter()
            .filter(|name| name.to_lowercase().ends_with(".cfm"))
            .map(|name| format!("{folder}/{name}"))
            .collect()
    }

    /// The helper files that a controller and its views see: its own, then the shared one.
    pub fn helpers(&self, controller: &str) -> Vec<Arc<Class>> {
        let views = &self.config().views;
        let folders = [format!("{views}/{}", controller.replace('.', "/")), views.clone()];
        let paths = folders.into_iter().filter_map(|folder| self.find(&(folder + "/helpers.cfm")));
        paths.map(|path| self.class(&path)).collect()
    }

    /// The templates that a call names, when it runs in this controller.
    pub fn templates_used<'a>(&self, controller: &str, call: Call<'a>) -> Vec<TemplateUse<'a>> {
        self.templates_named(controller, call, |_| false)
    }

    /// The same, where an empty string counts as a name while it `is_typed`.
    pub fn templates_named<'a>(
        &self,
        controller: &str,
        call: Call<'a>,
        is_typed: impl Fn(Node) -> bool,
    ) -> Vec<TemplateUse<'a>> {
        if !call.is_on_self() {
            return Vec::new();
        }
        let used = |kind, argument: Node<'a>, path: &dyn Fn(&str) -> Option<String>| TemplateUse {
            kind,
            argument,
            path: argument.constant().and_then(|name| path(&name)),
        };
        let template = |name: &str| Some(self.template_path(controller, name));
        let partial = |name: &str| Some(self.partial_path(controller, name));
        let is_empty = |argument: &Node| argument.constant().as_deref() == Some("") && !is_typed(*argument);
        let is_name = |argument: &Node| argument.boolean().is_none() && !is_empty(argument);
        let layout = |argument: Option<Node<'a>>, path| {
            argument.filter(is_name).map(|name| used(TemplateKind::Layout, name, path))
        };
        let uses = match call.name().to_ascii_lowercase().as_str() {
            "includepartial" | "renderpartial" => [
                call.argument("partial", 0).map(|name| used(TemplateKind::Partial, name, &partial)),
                layout(call.named("layout"), &partial),
            ],
            "renderview" | "renderpage" | "renderwith" => {
                let first = usize::from(call.is_named("renderWith"));
                let other = call.argument("controller", first).map(Node::constant);
                let owner = other.as_ref().map_or(Some(controller), |other| other.as_deref());
                let view = match call.argument("template", first + 2).filter(is_name) {
                    Some(name) => Some(used(TemplateKind::View, name, &template)),
                    None => call
                        .argument("action", first + 1)
                        .map(|name| used(TemplateKind::View, name, &|name| Some(self.template_path(owner?, name)))),
                };
                [view, layout(call.argument("layout", first + 3), &template)]
            }
            "includelayout" => [layout(call.argument("name", 0), &template), None],
            "useslayout" => {
                let is_file = |name: &Node| {
                    name.constant().is_none_or(|name| self.controller(controller).class.function(&name).is_none())
                };
                [
                    layout(call.argument("template", 0).filter(is_file), &template),
                    layout(call.argument("ajax", 1).filter(is_file), &template),
                ]
            }
            _ => [None, None],
        };
        uses.into_iter().flatten().collect()
    }
}
