//! From a word to the files that have it, and the names that the app computes. It has no places, so most edits keep it.

use std::{
    hash::{DefaultHasher, Hasher},
    sync::Arc,
};

use rayon::prelude::*;
use semantic::{Target, Written};
use syntax::{Call, Kind, Node, Role, is_one_of};
use wheels::{Model, Snapshot, Source};

/// An edit merges one group of files again, and a search visits each group once.
const GROUP: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// Called bare, or on `this`, `variables` or `super`.
    Called,
    /// Called on something else, or by `invoke`.
    CalledOn,
    /// Read bare and without a call, as a function is that is passed on.
    Read,
    /// The same after a dot.
    ReadOn,
    /// A whole item of a string, or a call that is written in one.
    Listed,
    /// Any word of a string or of a component's path.
    Quoted,
    /// After a slash or an equals sign in page text.
    InUrl,
    /// As a custom tag, such as `<cf_head>` or `<ui:head>`.
    Tag,
    /// In code that does not parse.
    Unread,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// Of the component that the code runs in.
    OwnFunction,
    Method,
    Model,
    Route,
    View,
    Partial,
    Include,
    /// The file was not read.
    Anything,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Computed {
    pub sort: Sort,
    /// In lower case, with `*` for what is not known.
    pub pattern: String,
}

impl Computed {
    /// A path is compared by its last part.
    pub fn may_be(&self, sort: Sort, name: &str) -> bool {
        let last = self.pattern.trim_end_matches(".cfm").rsplit(['/', '.']).next().unwrap_or_default();
        let (last, name) = (last.trim_start_matches('_'), name.trim_start_matches('_').to_lowercase());
        let (start, end) = (last.split('*').next().unwrap_or_default(), last.rsplit('*').next().unwrap_or_default());
        let fits = if last.contains('*') { name.starts_with(start) && name.ends_with(end) } else { last == name };
        self.sort == Sort::Anything || (self.sort == sort && fits)
    }
}

#[derive(Default, PartialEq)]
struct InFile {
    words: Vec<(u64, Way)>,
    computed: Vec<Computed>,
}

struct Paths(Vec<Arc<str>>);

struct Group {
    /// Each with the position of its file in the group, sorted.
    words: Vec<(u64, Way, u8)>,
    paths: Vec<Arc<str>>,
    computed: Vec<(Arc<str>, Computed)>,
}

#[derive(PartialEq)]
struct Found(Vec<(Way, Arc<str>)>);

pub fn files_with(snapshot: &Snapshot, word: &str, ways: &[Way]) -> Vec<Arc<str>> {
    let found = snapshot.derive_stable(&word.to_lowercase(), |snapshot, word| {
        let (wanted, mut found) = (hashed(word), Vec::new());
        for group in groups(snapshot) {
            let from = &group.words[group.words.partition_point(|(own, ..)| *own < wanted)..];
            let same = from.iter().take_while(|(own, ..)| *own == wanted);
            found.extend(same.map(|&(_, way, position)| (way, group.paths[usize::from(position)].clone())));
        }
        Found(found)
    });
    let mut paths: Vec<_> =
        found.0.iter().filter(|(way, _)| ways.contains(way)).map(|(_, path)| path.clone()).collect();
    paths.sort();
    paths.dedup();
    paths
}

/// The same question for one file, which needs no search of the app.
pub fn has(snapshot: &Snapshot, path: &str, word: &str, ways: &[Way]) -> bool {
    let (file, word) = (InFile::at(snapshot, path), hashed(word));
    ways.iter().any(|way| file.words.binary_search(&(word, *way)).is_ok())
}

/// Each with its file. Plugins are left out, and the `root.cfm` that older Wheels brings: they compute their own names.
pub fn computed(snapshot: &Snapshot) -> Arc<Vec<(Arc<str>, Computed)>> {
    snapshot.derive_stable("", |snapshot, _| {
        let all = groups(snapshot).into_iter().flat_map(|group| group.computed.clone());
        all.filter(|(path, _)| !path.starts_with("plugins/") && &**path != "root.cfm").collect()
    })
}

fn paths(snapshot: &Snapshot) -> Arc<Paths> {
    snapshot.derive("", |snapshot| {
        Paths(snapshot.files().into_iter().chain(snapshot.files_under("plugins")).map(Into::into).collect())
    })
}

fn groups(snapshot: &Snapshot) -> Vec<Arc<Group>> {
    let group = |number: usize| snapshot.derive(&number.to_string(), |snapshot| merged(snapshot, number));
    (0..paths(snapshot).0.len().div_ceil(GROUP)).map(group).collect()
}

fn merged(snapshot: &Snapshot, number: usize) -> Group {
    let paths = paths(snapshot).0.chunks(GROUP).nth(number).unwrap_or_default().to_vec();
    let files: Vec<_> = paths.par_iter().map(|path| InFile::at(snapshot, path)).collect();
    let (mut words, mut computed) = (Vec::new(), Vec::new());
    for ((file, path), position) in files.iter().zip(&paths).zip(0..) {
        words.extend(file.words.iter().map(|&(word, way)| (word, way, position)));
        computed.extend(file.computed.iter().map(|own| (path.clone(), own.clone())));
    }
    words.sort();
    Group { words, paths, computed }
}

/// Wheels reads `sign-out` as `signOut`, and `_form` as `form`.
fn hashed(word: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    let bytes = word.trim_start_matches('_').bytes().filter(|byte| *byte != b'-');
    bytes.for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

/// Each word with the text before and after it.
fn words_in(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-' | '$'));
    words.filter(|word| !word.is_empty()).map(move |word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (&text[..start], word, &text[start + word.len()..])
    })
}

impl InFile {
    fn at(snapshot: &Snapshot, path: &str) -> Arc<Self> {
        snapshot.derive_stable(path, |snapshot, path| snapshot.source(path).map(|it| Self::of(&it)).unwrap_or_default())
    }

    fn of(source: &Source) -> Self {
        let mut found = Self::default();
        if source.skipped().is_some() {
            found.computed.push(Computed { sort: Sort::Anything, pattern: String::new() });
        }
        if source.has_errors() {
            words_in(source.text()).for_each(|(_, word, _)| found.add(word, Way::Unread));
        }
        source.root().descendants().for_each(|node| found.read(node));
        found.words.sort_unstable();
        found.words.dedup();
        found.computed.sort();
        found.computed.dedup();
        found
    }

    fn add(&mut self, word: &str, way: Way) {
        self.words.push((hashed(word), way));
    }

    fn read(&mut self, node: Node) {
        match node.kind() {
            Kind::Call => node.as_call().into_iter().for_each(|call| self.read_call(call)),
            Kind::Identifier if node.role() != Role::Target => self.add(node.name(), Way::Read),
            Kind::Member if node.role() != Role::Target => self.add(node.name(), Way::ReadOn),
            Kind::New => words_in(node.name()).for_each(|(_, word, _)| self.add(word, Way::Quoted)),
            Kind::String => self.read_string(node.as_str().map(|string| string.raw_content()).unwrap_or_default()),
            Kind::Text => self.read_text(node.text()),
            Kind::Pair => self.read_pair(node),
            Kind::Tag => self.read_tag(node),
            Kind::Index if is_called(node) => {
                let is_own = node.child(Role::Receiver).is_some_and(is_own_scope);
                self.add_function(is_own, node.child(Role::Key));
            }
            _ => {}
        }
    }

    fn read_tag(&mut self, tag: Node) {
        let named = tag.attribute("name").filter(|_| tag.is_named("module")).and_then(Node::constant);
        let name = named.as_deref().unwrap_or(tag.name());
        if named.is_some() || name.starts_with('_') || name.contains(':') {
            self.add(name.rsplit(['.', ':']).next().unwrap_or(name), Way::Tag);
        }
        self.add_computed(Sort::Include, tag.included_template());
    }

    fn read_text(&mut self, text: &str) {
        for (before, word, _) in words_in(text) {
            let prefixed = before.strip_suffix(':').map(|rest| rest.trim_end_matches(char::is_alphanumeric));
            if before.ends_with(['/', '=']) {
                self.add(word, Way::InUrl);
            } else if prefixed.is_some_and(|rest| rest.ends_with('<')) {
                self.add(word, Way::Tag);
            }
        }
    }

    fn read_string(&mut self, text: &str) {
        for (before, word, after) in words_in(text) {
            self.add(word, Way::Quoted);
            let starts_item = before.trim_end().is_empty() || before.trim_end().ends_with([',', '.', '!']);
            let ends_item = after.trim_start().is_empty() || after.trim_start().starts_with(',');
            if (starts_item && ends_item) || after.starts_with('(') {
                self.add(word, Way::Listed);
            }
        }
    }

    fn read_call(&mut self, call: Call) {
        let is_own = call.receiver().is_none_or(is_own_scope);
        if !(is_own
            && call.enclosing_function().is_some_and(|around| call.is_named(around.name()) && call.is_on_self()))
        {
            self.add(call.name(), if is_own { Way::Called } else { Way::CalledOn });
        }
        call.name().strip_prefix("cf_").into_iter().for_each(|tag| self.add(tag, Way::Tag));
        let first = call.positional(0);
        match call.name().to_ascii_lowercase().as_str() {
            "model" => self.add_computed(Sort::Model, call.argument("name", 0)),
            "urlfor" => self.add_computed(Sort::Route, first),
            "includepartial" | "renderpartial" => self.add_computed(Sort::Partial, first),
            "useslayout" | "includelayout" | "sendemail" => self.add_computed(Sort::View, first),
            "renderview" | "renderpage" | "renderwith" => self.add_computed(Sort::View, call.named("action")),
            "filters" => self.add_computed(Sort::OwnFunction, call.argument("through", 0)),
            "invoke" | "$invoke" => {
                let is_own = first.is_none_or(|on| is_own_scope(on) || on.constant().as_deref() == Some(""));
                let named = call.named("method").or(call.named("methodName")).or(call.named("name"));
                self.add_function(is_own, named.or(call.positional(1)));
            }
            "evaluate" if first.is_some_and(|code| code.as_str().is_none()) => {
                [true, false].into_iter().for_each(|is_own| self.add_function(is_own, first));
            }
            "evaluate" => self.read_evaluated(first),
            name if Model::is_callback_or_validation(name) && !name.starts_with("validates") && is_own => {
                self.add_computed(Sort::OwnFunction, call.arguments().next().map(|argument| argument.value()));
            }
            _ => {}
        }
    }

    /// The calls in a string such as `"get#name#()"`.
    fn read_evaluated(&mut self, code: Option<Node>) {
        let pattern = code.and_then(pattern_of).unwrap_or_default();
        for before in pattern.rsplit('(').skip(1) {
            let name = before.rsplit(|letter: char| !letter.is_alphanumeric() && !"_*$".contains(letter)).next();
            let name = name.filter(|name| name.contains('*')).into_iter();
            let sorts = name.flat_map(|name| [Sort::OwnFunction, Sort::Method].map(|sort| (sort, name)));
            self.computed.extend(sorts.map(|(sort, name)| Computed { sort, pattern: name.into() }));
        }
    }

    fn read_pair(&mut self, pair: Node) {
        let (value, holder) = (pair.child(Role::Value), pair.parent().map_or("", Node::name));
        match pair.name().to_ascii_lowercase().as_str() {
            "route" => self.add_computed(Sort::Route, value),
            "modelname" => self.add_computed(Sort::Model, value),
            "partial" => self.add_computed(Sort::Partial, value),
            "template" | "templates" | "layout" | "layouts" if !is_one_of(holder, &["include", "cfinclude"]) => {
                self.add_computed(
                    if holder.to_lowercase().ends_with("partial") { Sort::Partial } else { Sort::View },
                    value,
                );
            }
            "method" if pair.role() == Role::Attribute && is_one_of(holder, &["invoke"]) => {
                self.add_function(pair.parent().is_some_and(|tag| tag.attribute("component").is_none()), value);
            }
            _ => {}
        }
    }

    fn add_function(&mut self, is_own: bool, name: Option<Node>) {
        if let Some(name) = name.and_then(Node::constant) {
            self.add(&name, if is_own { Way::Called } else { Way::CalledOn });
        }
        self.add_computed(if is_own { Sort::OwnFunction } else { Sort::Method }, name);
    }

    fn add_computed(&mut self, sort: Sort, value: Option<Node>) {
        let Some(value) = value.filter(|value| value.boolean().is_none()) else { return };
        if value.kind() == Kind::Ternary {
            return [Role::Then, Role::Else].into_iter().for_each(|role| self.add_computed(sort, value.child(role)));
        }
        self.computed.extend(pattern_of(value).map(|pattern| Computed { sort, pattern }));
    }
}

/// `None` for a name that is written out.
fn pattern_of(value: Node) -> Option<String> {
    let is_name = !matches!(value.kind(), Kind::Number | Kind::Closure | Kind::Struct | Kind::Null);
    let name = Written::of(value).whole(Target::Variable).filter(|name| name.computed && is_name)?;
    Some(name.name.to_lowercase())
}

fn is_own_scope(node: Node) -> bool {
    ["this", "variables", "super"].iter().any(|scope| node.is_identifier(scope))
}

/// As in `this[name]()`, and in `run = this[name]; run()`.
fn is_called(index: Node) -> bool {
    let stored_in = index.parent().filter(|_| index.role() == Role::Value).and_then(|store| store.child(Role::Target));
    let is_called_later = |variable: Node| {
        let around = index.enclosing_function().map_or(index.file().root(), |function| function.node());
        !variable.name().is_empty() && around.calls().any(|call| call.is_named(variable.name()))
    };
    index.role() == Role::Callee || stored_in.is_some_and(is_called_later)
}
