//! Which of some files a source needs: as a parent, an include, a view, a partial, a layout or a mail's template.

use syntax::{Call, Kind, Node, Role, Span};
use wheels::{FileKind, Resolved, Snapshot, Source};

/// Stands for the computed part of a name.
const HOLE: char = '\u{1}';

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Partial,
    /// A view, a layout or a mail's template.
    Whole,
    Either,
}

/// Each of `files` that `source` may need, with the place that names it.
pub fn of<'f>(snapshot: &Snapshot, source: &Source, files: &'f [String]) -> Vec<(&'f str, Span)> {
    let mut reader = Reader { snapshot, source, files, found: Vec::new(), has_unread_name: false };
    reader.components();
    reader.includes();
    reader.rendered();
    reader.loose_names();
    reader.found
}

struct Reader<'a, 'f> {
    snapshot: &'a Snapshot,
    source: &'a Source,
    files: &'f [String],
    found: Vec<(&'f str, Span)>,
    /// Whether a template's name comes from a variable or a call, so that any string may end up as one.
    has_unread_name: bool,
}

impl Reader<'_, '_> {
    fn add(&mut self, span: Span, is_meant: impl Fn(&str) -> bool) {
        let meant = self.files.iter().filter(|file| is_meant(&file.to_lowercase()));
        self.found.extend(meant.map(|file| (file.as_str(), span)));
    }

    fn components(&mut self) {
        let (snapshot, source) = (self.snapshot, self.source);
        if let Some(parent) = source.component().and_then(|component| component.extends())
            && let Some(Resolved::File(path)) =
                parent.word().map(|name| snapshot.resolve_component(&source.path, &name))
        {
            self.add(parent.span(), |file| file == path.to_lowercase());
        }
        for (name, span) in made_controllers(source) {
            let path = snapshot.controller(&name).path.clone();
            self.add(span, |file| path.as_ref().is_some_and(|path| file == path.to_lowercase()));
        }
    }

    fn includes(&mut self) {
        for include in self.source.includes() {
            for name in self.names(include) {
                let (folder, wanted) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
                if let Resolved::File(folder) = self.snapshot.resolve_path(&self.source.path, folder) {
                    let pattern = format!("{folder}/{wanted}").to_lowercase();
                    self.add(include.span(), |file| fits(&pattern, file));
                }
            }
        }
    }

    fn rendered(&mut self) {
        let own = self.snapshot.kind_of(&self.source.path).controller().map(String::from);
        // A mailer or a job renders in a controller that it makes.
        let made = made_controllers(self.source).into_iter().map(|(name, _)| name);
        let controllers: Vec<String> = own.into_iter().chain(made).collect();
        for call in self.source.calls() {
            let (wanted, arguments) = template_arguments(call);
            let mut names: Vec<String> = arguments.into_iter().flat_map(|argument| self.names(argument)).collect();
            names.extend(self.views_of_actions(call));
            for name in names {
                let within = |controller: &String| format!("/{}/{name}", controller.replace('.', "/"));
                let whole =
                    if name.starts_with('/') { vec![name.clone()] } else { controllers.iter().map(within).collect() };
                whole.iter().for_each(|name| self.template(name, wanted, call.name_span()));
            }
        }
    }

    /// What `renderView(controller="posts", action="show")` names. Either part defaults to the request's.
    fn views_of_actions(&mut self, call: Call) -> Vec<String> {
        let first = match call.name().to_lowercase().as_str() {
            "renderview" | "renderpage" => 0,
            "renderwith" => 1,
            _ => return Vec::new(),
        };
        let (controller, action) = (call.argument("controller", first), call.argument("action", first + 1));
        if call.argument("template", first + 2).is_some() || controller.or(action).is_none() {
            return Vec::new();
        }
        let public = call.enclosing_function().filter(|function| function.access() == syntax::Access::Public);
        let actions = match action {
            Some(action) => choices(action).into_iter().map(pattern).collect(),
            None => vec![public.map_or(HOLE.into(), |function| function.name().to_owned())],
        };
        let Some(controller) = controller else { return actions };
        let folders = choices(controller).into_iter().map(|name| pattern(name).replace('.', "/"));
        folders.flat_map(|folder| actions.iter().map(move |action| format!("/{folder}/{action}"))).collect()
    }

    /// Names on their way to a call that renders them: in a variable, a setting or a function's result.
    fn loose_names(&mut self) {
        let views = self.snapshot.config().views.to_lowercase();
        let marker = format!("{}/", views.rsplit('/').next().unwrap_or_default());
        // In routes and specs, `/posts/new` is an address.
        let has_addresses = matches!(self.snapshot.kind_of(&self.source.path), FileKind::Routes | FileKind::Test);
        for node in self.source.root().descendants().filter(|node| is_whole_text(*node) && !is_spoken_for(*node)) {
            for name in pattern(node).to_lowercase().split(',').map(str::trim) {
                if let Some((_, below)) = name.split_once(&marker).filter(|(_, below)| !has_hole_in_folder(below)) {
                    self.add(node.span(), |file| fits(&format!("{views}/{below}"), file));
                } else if name.starts_with('/') && !has_addresses && (self.has_unread_name || !name.contains(HOLE)) {
                    self.template(name, Wanted::Either, node.span());
                }
            }
        }
        // Where the file does not parse, its strings may be missing from the tree.
        let text = if self.source.has_errors() { self.source.text() } else { "" };
        let mut start = 0;
        for part in text.split(['"', '\'']) {
            if part.starts_with('/') {
                self.template(part, Wanted::Either, Span::new(start, start + part.len()));
            }
            start += part.len() + 1;
        }
    }

    /// `name` starts at the views' folder. It covers each format, as in `show.json.cfm`.
    fn template(&mut self, name: &str, wanted: Wanted, span: Span) {
        let name = name.to_lowercase().replace(".cfm", "");
        let Some((folder, name)) = name.rsplit_once('/').filter(|_| !has_hole_in_folder(&name)) else { return };
        let folder = format!("{}{folder}/", self.snapshot.config().views.to_lowercase());
        let partial = format!("_{}", name.strip_prefix('_').unwrap_or(name));
        self.add(span, |file| {
            let Some(stem) = file.strip_prefix(&folder).and_then(|file| file.strip_suffix(".cfm")) else {
                return false;
            };
            let is = |name: &str| fits(name, stem) || fits(name, stem.split('.').next().unwrap_or(stem));
            let is_whole = is(name) && (name.starts_with('_') || !stem.starts_with('_'));
            (wanted != Wanted::Whole && is(&partial)) || (wanted != Wanted::Partial && is_whole)
        });
    }

    /// The names that an argument can give. Mail takes a list.
    fn names(&mut self, argument: Node) -> Vec<String> {
        let lists: Vec<String> =
            choices(argument).into_iter().filter(|it| it.boolean().is_none()).map(pattern).collect();
        let names = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
        let (unread, names): (Vec<_>, Vec<_>) = names.partition(|name| name.trim_matches(HOLE).is_empty());
        self.has_unread_name |= !unread.is_empty();
        names.into_iter().map(String::from).collect()
    }
}

fn made_controllers(source: &Source) -> Vec<(String, Span)> {
    let made = |call: Call| Some((call.argument("name", 0)?.constant()?.into_owned(), call.name_span()));
    source.calls().filter(|call| call.is_named("controller")).filter_map(made).collect()
}

fn template_arguments(call: Call<'_>) -> (Wanted, Vec<Node<'_>>) {
    let (wanted, parameters): (_, &[(&str, usize)]) = match call.name().to_lowercase().as_str() {
        "includepartial" => (Wanted::Partial, &[("partial", 0), ("layout", 3)]),
        "renderpartial" => (Wanted::Partial, &[("partial", 0), ("layout", 2)]),
        "renderview" | "renderpage" => (Wanted::Whole, &[("template", 2), ("layout", 3)]),
        "renderwith" => (Wanted::Whole, &[("template", 3), ("layout", 4)]),
        "includelayout" => (Wanted::Whole, &[("name", 0)]),
        "useslayout" => (Wanted::Whole, &[("template", 0), ("ajax", 1)]),
        "sendemail" => (Wanted::Whole, &[("template", 0), ("templates", 0), ("layout", 4), ("layouts", 4)]),
        _ => (Wanted::Either, &[]),
    };
    (wanted, parameters.iter().filter_map(|&(name, position)| call.argument(name, position)).collect())
}

fn choices(value: Node<'_>) -> Vec<Node<'_>> {
    let roles = match value.kind() {
        Kind::Ternary => [Role::Then, Role::Else],
        Kind::Binary if value.is_named("?:") => [Role::Left, Role::Right],
        _ => return vec![value],
    };
    roles.into_iter().filter_map(|role| value.child(role)).flat_map(choices).collect()
}

fn pattern(value: Node) -> String {
    value.constant_with(&mut |_| Some(HOLE.into())).map_or(HOLE.into(), String::from)
}

fn is_whole_text(node: Node) -> bool {
    matches!(node.kind(), Kind::String | Kind::Concat)
        && node.parent().is_none_or(|parent| parent.kind() != Kind::Concat)
}

/// Whether it is an address, or an argument whose meaning is known.
fn is_spoken_for(node: Node) -> bool {
    let is_address = |pair: Node| ["url", "href", "action", "src"].iter().any(|name| pair.is_named(name));
    node.parent().is_some_and(|parent| parent.kind() == Kind::Pair && is_address(parent))
        || node.argument_of().is_some_and(|(call, ..)| template_arguments(call).1.contains(&node))
}

/// Such a name, as in `/#params.controller#/menu`, fits every controller and depends on none.
fn has_hole_in_folder(name: &str) -> bool {
    name.rsplit_once('/').map_or(name, |(folder, _)| folder).contains(HOLE)
}

/// A hole stands for part of one file's name, never for a folder.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(HOLE) else { return pattern == name };
    let end = rest.rsplit(HOLE).next().unwrap_or_default();
    name.strip_prefix(start).is_some_and(|name| name.ends_with(end) && !name.contains('/'))
}
