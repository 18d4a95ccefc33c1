//! What an action does outside the database, which no rollback takes back.

use std::{collections::HashSet, sync::Arc};

use syntax::{Call, Kind, Node, NodeId, is_one_of};
use wheels::{Definition, FileKind, LayoutChoice, Place, Resolved, Snapshot, Source};

use crate::{Analysis, Callee, Use, summary::files_with};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutsideEffect {
    WritesFiles,
    CallsOtherHosts,
    RunsProgram,
}

#[rustfmt::skip]
const FUNCTIONS: &[(OutsideEffect, &[&str])] = &[
    (
        OutsideEffect::WritesFiles,
        &[
            "fileWrite", "fileWriteLine", "fileAppend", "fileDelete", "fileCopy", "fileMove", "fileUpload", "fileUploadAll",
            "fileTouch", "fileSetAccessMode", "fileSetAttribute", "fileSetLastModified", "directoryCreate",
            "directoryDelete", "directoryCopy", "directoryRename", "imageWrite", "imageWriteBase64", "spreadsheetWrite",
            "setProfileString", "compress", "extract",
        ],
    ),
    (OutsideEffect::CallsOtherHosts, &["webserviceNew"]),
];

/// Each with the values of its `action` that only read.
const TAGS: &[(OutsideEffect, &[&str], &[&str])] = &[
    (OutsideEffect::WritesFiles, &["file", "directory", "zip"], &["read", "readBinary", "info", "list"]),
    (OutsideEffect::CallsOtherHosts, &["http", "ftp", "ldap", "pop", "imap"], &[]),
    (OutsideEffect::RunsProgram, &["execute"], &[]),
];

/// With one of these attributes, a tag writes what it would otherwise return.
const DESTINATIONS: &[(&str, &str)] = &[
    ("image", "destination"),
    ("pdf", "destination"),
    ("document", "filename"),
    ("spreadsheet", "filename"),
    ("content", "deleteFile"),
];

const NETWORK_CLASSES: &[&str] = &["java.net.URL", "java.net.Socket", "java.net.http.HttpClient"];
const WRITING_CLASSES: &[&str] = &["java.io.FileWriter", "java.io.FileOutputStream", "java.io.RandomAccessFile"];

/// The functions of a model that run its callbacks, by the start of their names, as dynamic methods begin the same.
const CHANGES_RECORDS: &[&str] = &["save", "create", "update", "delete", "toggle", "findOrCreate"];

/// A function, or a template with its root.
type Code = (Arc<Source>, NodeId);

/// The first such effect in an action, its filters, its views, or whatever of the app's own code they can reach.
pub fn outside_effect(snapshot: &Snapshot, controller: &str, action: &str) -> Option<(OutsideEffect, Place)> {
    let (mut pending, mut seen) = (entry_points(snapshot, controller, action), HashSet::new());
    while let Some((source, id)) = pending.pop() {
        if !seen.insert((source.path.clone(), id)) {
            continue;
        }
        let analysis = Analysis::new(snapshot, &source);
        for node in source.node(id)?.descendants_until(|node| node.kind() == Kind::Function) {
            if let Some(effect) = effect_of(&analysis, node) {
                return Some((effect, source.place(node.span())));
            }
            pending.extend(code_run_by(&analysis, controller, node));
        }
    }
    None
}

fn function(definition: &Definition) -> Code {
    (definition.source.clone(), definition.function().id())
}

fn template(snapshot: &Snapshot, path: &str) -> Option<Code> {
    snapshot.source(path).map(|source| (source.clone(), source.root().id()))
}

fn entry_points(snapshot: &Snapshot, name: &str, action: &str) -> Vec<Code> {
    let (controller, globals) = (snapshot.controller(name), snapshot.globals());
    let filters = controller.filters.iter().filter(|filter| filter.actions.includes(action));
    let names = filters.map(|filter| filter.through.text.as_str()).chain([action]);
    let mut code: Vec<_> =
        names.filter_map(|name| controller.class.function(name).or(globals.function(name))).map(function).collect();
    let layout = if let LayoutChoice::File(path) = snapshot.layout(&controller, action) { Some(path) } else { None };
    code.extend(snapshot.view(name, action).iter().chain(&layout).filter_map(|path| template(snapshot, path)));
    code
}

fn effect_of(analysis: &Analysis, node: Node) -> Option<OutsideEffect> {
    let option = |name| node.attribute(name).or_else(|| node.as_call()?.named(name));
    let tag = match node.as_call() {
        Some(call) if !call.is_on_self() || matches!(analysis.callee(call), Callee::App(_)) => return None,
        Some(call) if call.is_named("createObject") => return effect_of_object(call),
        Some(call) if call.is_named("sendFile") => return call.named("deleteFile").map(|_| OutsideEffect::WritesFiles),
        Some(call) => match FUNCTIONS.iter().find(|(_, names)| is_one_of(call.name(), names)) {
            Some((effect, _)) => return Some(*effect),
            None => call.key().as_str().strip_prefix("cf")?,
        },
        None if matches!(node.kind(), Kind::Tag | Kind::New) => node.name(),
        None => return None,
    };
    if tag.eq_ignore_ascii_case("invoke") {
        return option("webservice").map(|_| OutsideEffect::CallsOtherHosts);
    }
    if DESTINATIONS.iter().any(|(own, attribute)| own.eq_ignore_ascii_case(tag) && option(attribute).is_some()) {
        return Some(OutsideEffect::WritesFiles);
    }
    let (effect, _, reads) = TAGS.iter().find(|(_, names, _)| is_one_of(tag, names))?;
    let only_reads = match option("action") {
        Some(action) => action.word().is_some_and(|action| is_one_of(&action, reads)),
        None => tag.eq_ignore_ascii_case("directory"),
    };
    // A component of the app may have the name of a tag.
    let is_own = node.kind() == Kind::New && analysis.component(tag).is_some();
    (!only_reads && !is_own).then_some(*effect)
}

fn effect_of_object(call: Call) -> Option<OutsideEffect> {
    call.arguments().filter_map(|argument| argument.value().constant()).find_map(|name| match name {
        _ if name.eq_ignore_ascii_case("webservice") || is_one_of(&name, NETWORK_CLASSES) => {
            Some(OutsideEffect::CallsOtherHosts)
        }
        _ if is_one_of(&name, WRITING_CLASSES) => Some(OutsideEffect::WritesFiles),
        _ => (name == "java.lang.ProcessBuilder").then_some(OutsideEffect::RunsProgram),
    })
}

fn code_run_by(analysis: &Analysis, controller: &str, node: Node) -> Vec<Code> {
    let snapshot = analysis.snapshot;
    if let Some(name) = node.included_template().and_then(Node::constant) {
        let Resolved::File(path) = snapshot.resolve_path(&analysis.source.path, &name) else { return Vec::new() };
        return Vec::from_iter(template(snapshot, &path));
    }
    if node.kind() == Kind::New
        && let Resolved::File(path) = snapshot.resolve_component(&analysis.source.path, node.name())
    {
        return Vec::from_iter(snapshot.class(&path).function("init").map(function));
    }
    let Some(call) = node.as_call() else { return Vec::new() };
    match analysis.callee(call) {
        Callee::App(definition) => vec![function(&definition)],
        Callee::Unknown if call.receiver().is_some() => methods_named(snapshot, call),
        callee => {
            let used = snapshot.templates_used(controller, call).into_iter();
            let templates = used.filter_map(|used| template(snapshot, &used.path?));
            templates.chain(callbacks_run_by(analysis, call, &callee)).collect()
        }
    }
}

/// Where the receiver is not known, as with a service, any component's method of that name may be meant.
fn methods_named(snapshot: &Snapshot, call: Call) -> Vec<Code> {
    let files = files_with(snapshot, call.key(), &[Use::Defined]);
    let components = files.iter().filter(|file| matches!(file.kind, FileKind::Other | FileKind::Model(_)));
    components.filter_map(|file| snapshot.class(&file.path).function(call.name()).map(function)).collect()
}

fn callbacks_run_by(analysis: &Analysis, call: Call, callee: &Callee) -> Vec<Code> {
    let own = || Some(analysis.surface(call.receiver())?.model.as_ref()?.name.clone());
    let Some(name) = callee.delegate().map(|(model, _)| model).or_else(own) else { return Vec::new() };
    let model = analysis.snapshot.model(&name);
    let changes = CHANGES_RECORDS.iter().any(|start| call.key().as_str().starts_with(&start.to_lowercase()));
    let runs = |event: &str| changes || is_one_of(event, &["afterFind", "afterNew", "afterInitialization"]);
    let callbacks = model.callbacks.iter().filter(|callback| runs(callback.event));
    callbacks.filter_map(|callback| model.class.function(&callback.method.text)).map(function).collect()
}
