//! Keeps the paths in the code leading to the same files after those have moved.

use project::{Layout, text::TextEdit};
use rules::steps::{V2, V3};
use syntax::{Kind, Node, Span, is_one_of};
use wheels::{ApiScope, Snapshot, Source, folder_of};

use super::{
    moves::{Moves, below},
    review::Review,
    workbench::Workbench,
};
use crate::{Result, journey::Journey};

/// The folders that the new Application.cfc maps under their own names.
const MAPPED: &[&str] = &["app", "config", "plugins", "tests", "vendor"];
const NEW_WEB_ROOT: &str = "This used to be the app's top folder, and is now public/. Check what is looked for in it.";

pub fn follow(bench: &mut Workbench, before: &Snapshot, journey: &Journey, review: &mut Review) -> Result<()> {
    let was_flat = before.app().layout() == Layout::Flat || journey.crosses(V3);
    let is_foreign = |path: &str| ["plugins", "vendor"].iter().any(|folder| below(path, folder).is_some());
    for (new, old) in bench.copied().into_iter().filter(|(_, old)| project::is_source(old) && !is_foreign(old)) {
        let Some(source) = before.source(&old) else { continue };
        let maps_app_to_top = was_flat && !journey.crosses(V2);
        let mut file = File {
            before,
            moves: bench.moves,
            source: &source,
            new: &new,
            was_flat,
            maps_app_to_top,
            edits: Vec::new(),
        };
        for node in source.root().descendants() {
            file.visit(node, review);
        }
        if was_flat && new.starts_with("public/") && !old.contains('/') {
            file.review_loose_page(review);
        }
        let edits = file.edits;
        bench.edit(&new, &edits)?;
    }
    Ok(())
}

struct File<'a> {
    before: &'a Snapshot,
    moves: &'a Moves,
    source: &'a Source,
    new: &'a str,
    was_flat: bool,
    /// As Wheels 2 does.
    maps_app_to_top: bool,
    edits: Vec<TextEdit>,
}

impl File<'_> {
    fn visit(&mut self, node: Node, review: &mut Review) {
        if let Some(template) = template_in(node) {
            self.rewrite(template, '/', Self::template);
        } else if node.kind() == Kind::New {
            let new = self.component(node.name()).filter(|new| new != node.name());
            self.edits.extend(new.map(|text| TextEdit { range: node.name_span().range(), text }));
        } else if let Some(name) = component_in(node) {
            self.rewrite(name, '.', Self::component);
        } else if let Some(call) = node.as_call().filter(|call| call.is_on_self() && self.was_flat) {
            let path = call.positional(0).filter(|_| call.is_named("ExpandPath"));
            let is_top = |path: Node| {
                path.constant().is_some_and(|it| it.trim_matches(['/', '.', '\\']).is_empty() && !it.contains(".."))
            };
            match path {
                Some(path) if is_top(path) => review.look(self.new, self.line(node), NEW_WEB_ROOT),
                Some(path) => self.rewrite(path, '/', Self::expanded),
                None if call.is_named("GetBaseTemplatePath") => review.look(self.new, self.line(node), NEW_WEB_ROOT),
                None => {}
            }
        } else if self.was_flat && node.path().is_some_and(|path| is_one_of(&path.join("."), &["this.wheels.rootPath"]))
        {
            review.look(self.new, self.line(node), NEW_WEB_ROOT);
        }
    }

    fn line(&self, node: Node) -> u32 {
        self.source.place(node.span()).line
    }

    /// Of a computed path, only the folders before the first expression are known.
    fn rewrite(&mut self, value: Node, separator: char, new_text: fn(&Self, &str) -> Option<String>) {
        let first = if value.kind() == Kind::Concat { value.children().next().unwrap_or(value) } else { value };
        let Some(string) = first.as_str() else { return };
        let raw = string.raw_content();
        let is_whole = first == value && string.is_literal();
        let known = raw.split('#').next().unwrap_or_default();
        let known = if is_whole { Some(known) } else { known.rfind(separator).map(|end| &known[..=end]) };
        let Some((old, new)) = known.and_then(|old| Some((old, new_text(self, old)?))) else { return };
        let start = string.content_span().start as usize;
        if !new.eq_ignore_ascii_case(old) {
            self.edits.push(TextEdit { range: Span::new(start, start + old.len()).range(), text: new });
        }
    }

    /// For an include. A path that ends in `/` gives one that does.
    fn template(&self, written: &str) -> Option<String> {
        let ending = if written.ends_with('/') { "/" } else { "" };
        if let Some(from_top) = written.strip_prefix('/') {
            let new = self.moves.apply(&self.old_path(from_top)?);
            return Some(mapped(&new).unwrap_or_else(|| relative(folder_of(self.new), &new)) + ending);
        }
        let from = |file: &str| normalized(&format!("{}/{written}", folder_of(file)));
        let before_hand_move = self.source.path.strip_prefix("app/").filter(|_| self.was_flat);
        let mut candidates = [Some(&*self.source.path), before_hand_move].into_iter().flatten().map(from);
        let old = candidates.find(|old| old.starts_with("../") || self.exists(old))?;
        let new = self.moves.apply(&old);
        let still_leads_there = normalized(&format!("{}/{written}", folder_of(self.new))).eq_ignore_ascii_case(&new);
        (!still_leads_there && below(&old, "wheels").is_none()).then(|| relative(folder_of(self.new), &new) + ending)
    }

    /// For a dotted name, or the start of one.
    fn component(&self, written: &str) -> Option<String> {
        if written.contains('/') {
            return self.template(written).filter(|_| written.starts_with('/'));
        }
        let (package, name) = written.rsplit_once('.')?;
        let folder = package.replace('.', "/");
        let is_beside = self.before.find(&format!("{}/{folder}", folder_of(&self.source.path))).is_some();
        if is_beside && self.source.path.contains('/') {
            return None;
        }
        let new = mapped(&self.moves.apply(&self.old_path(&folder)?))?;
        Some(format!("{}.{name}", new[1..].replace('/', ".")))
    }

    /// For `ExpandPath`, which starts at the folder of the requested page unless a mapping applies.
    fn expanded(&self, written: &str) -> Option<String> {
        let ending = if written.ends_with('/') { "/" } else { "" };
        let is_page = below(self.new, "public").is_some();
        let (old_base, new_base) =
            if is_page { (folder_of(&self.source.path), folder_of(self.new)) } else { ("", "public") };
        let old = match written.strip_prefix('/') {
            Some(from_top) => self.old_path(from_top)?,
            None => normalized(&format!("{old_base}/{written}")),
        };
        let new = self.moves.apply(&old);
        let is_known = old.starts_with("..") || self.existing(&old).is_some();
        // Application.cfc runs config/app.cfm before any mapping holds, and a page may have an application of its own.
        let has_mappings = !is_page && !is_one_of(self.new, &["config/app.cfm"]);
        let through_mapping = mapped(&new).filter(|_| has_mappings);
        (is_known && below(&new, "public").is_none())
            .then(|| through_mapping.unwrap_or_else(|| relative(new_base, &new)) + ending)
    }

    /// The old path that a path from the web root or a mapping led to, if that was in the app.
    fn old_path(&self, from_top: &str) -> Option<String> {
        let path = normalized(from_top);
        let in_top = below(&path, "app").filter(|_| self.maps_app_to_top).map(|rest| rest.trim_start_matches('/'));
        let is_mapped = MAPPED.iter().any(|folder| below(&path, folder).is_some());
        self.existing(in_top.unwrap_or(&path)).filter(|_| self.was_flat || is_mapped)
    }

    fn existing(&self, path: &str) -> Option<String> {
        let top = path.split('/').next().filter(|top| !top.is_empty() && !is_one_of(top, &["wheels"]))?;
        self.exists(top).then(|| path.into())
    }

    fn exists(&self, old: &str) -> bool {
        self.before.find(old).or_else(|| self.before.find(&self.moves.apply(old))).is_some()
    }

    /// A page beside index.cfm ran inside an Application.cfc that had all of Wheels' functions.
    fn review_loose_page(&self, review: &mut Review) {
        let (api, globals) = (self.before.api(), self.before.globals());
        let is_lost = |name| api.function(&[ApiScope::Global], name).is_some() || globals.function(name).is_some();
        for call in self.source.calls().filter(|call| call.receiver().is_none() && is_lost(call.name())) {
            let reason = format!("A page outside Wheels must now call `application.wo.{}()`.", call.name());
            review.must(self.new, self.line(call.node()), reason);
        }
    }
}

fn template_in(node: Node) -> Option<Node> {
    let attribute = |tag: &str, name| node.attribute(name).filter(|_| node.kind() == Kind::Tag && node.is_named(tag));
    node.included_template().or_else(|| attribute("module", "template")).or_else(|| attribute("import", "taglib"))
}

fn component_in(node: Node) -> Option<Node> {
    match node.kind() {
        Kind::Component => node.attribute("extends"),
        Kind::Tag if is_one_of(node.name(), &["invoke", "object"]) => node.attribute("component"),
        Kind::Call if node.is_named("CreateObject") => {
            let call = node.as_call()?;
            let names_component = call.argument("type", 0)?.constant().is_some_and(|it| is_one_of(&it, &["component"]));
            let only = call.positional(0).filter(|_| call.arguments().count() == 1);
            if names_component { call.argument("component", 1) } else { only }
        }
        _ => None,
    }
}

/// The path by which code in any folder reaches this one, if there is one.
fn mapped(path: &str) -> Option<String> {
    let is_mapped = MAPPED.iter().any(|folder| below(path, folder).is_some());
    below(path, "public").map(String::from).or_else(|| is_mapped.then(|| format!("/{path}")))
}

/// Without `.`, empty parts, and any `..` but those that lead out of the app.
fn normalized(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

fn relative(folder: &str, target: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = target.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    [vec![".."; from.len() - shared], to[shared..].to_vec()].concat().join("/")
}
