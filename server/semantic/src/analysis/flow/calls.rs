//! What a function or a template runs in its own `variables`: the app's functions, partials and includes.

use std::{rc::Rc, sync::Arc};

use syntax::{Kind, Name, Node, NodeId, is_one_of};
use wheels::{Definition, Resolved, Snapshot};

use crate::{
    Analysis, Callee,
    analysis::FileId,
    body::{Body, FrameId, Scope, Variable},
    hash::FastSet,
    renderers,
};

/// More functions and templates than this below one call are taken to set anything.
const MOST_REACHED: usize = 96;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Code {
    Function(FileId, FrameId),
    Template(Arc<str>),
    /// An include with a computed path, or a call of a computed name.
    Unknown,
}

pub(super) struct Called {
    pub node: NodeId,
    pub code: Code,
}

/// All that runs below a function or a template, itself left out.
#[derive(Default)]
pub(super) struct Reach {
    functions: Vec<(FileId, FrameId)>,
    templates: Vec<Arc<Effects>>,
    is_partial: bool,
}

/// What a template leaves behind. A view rests on this, and not on the text of its partials.
#[derive(PartialEq, Default)]
struct Effects {
    sets: Vec<(Scope, Name)>,
    opens: Vec<Scope>,
    has_unknown_include: bool,
}

impl Effects {
    fn of(snapshot: &Snapshot, path: &str) -> Self {
        let Some(source) = snapshot.source(path) else { return Self::default() };
        let body = Body::of(snapshot, path);
        // An included file also shares its `local` with whatever includes it.
        let writes = body.writes.iter().filter(|write| write.variable.frame == FrameId::TOP || write.is_shared);
        let mut sets: Vec<_> = writes.map(|write| (write.variable.scope, write.variable.name)).collect();
        sets.sort_unstable();
        sets.dedup();
        let has_unknown_include = source.includes().any(|template| is_unknown_include(snapshot, path, template));
        Self { sets, opens: body.open_scopes.iter().map(|(_, scope)| *scope).collect(), has_unknown_include }
    }

    fn may_set(&self, scope: Scope, name: Name) -> bool {
        self.sets.binary_search(&(scope, name)).is_ok() || self.opens.contains(&scope)
    }
}

fn is_unknown_include(snapshot: &Snapshot, from: &str, template: Node) -> bool {
    template.constant().is_none_or(|name| !matches!(snapshot.resolve_path(from, &name), Resolved::File(_)))
}

/// Whether some code writes or tests a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Touch {
    No,
    /// Part of it cannot be read.
    Unknown,
    Yes,
}

impl Analysis<'_> {
    pub(super) fn code_of(&self, definition: &Definition) -> (FileId, FrameId) {
        let file = self.id_of(&definition.source);
        (file, self.in_file(file, |file| file.body().frame_of(definition.function().node())))
    }

    /// What a function or the top of the file runs itself, its closures included.
    pub(super) fn called_from(&self, frame: FrameId) -> Rc<[Called]> {
        if let Some(known) = self.flow.callees.borrow().get(&frame) {
            return known.clone();
        }
        let root = self.body().function(frame).and_then(|id| self.source.node(id)).unwrap_or(self.source.root());
        let own = root.descendants_until(|node| node.kind() == Kind::Function);
        let mut called = Vec::new();
        for node in own.filter(|node| matches!(node.kind(), Kind::Call | Kind::Tag)) {
            called.extend(self.code_run_by(node).map(|code| Called { node: node.id(), code }));
        }
        let called = Rc::<[Called]>::from(called);
        self.flow.callees.borrow_mut().insert(frame, called.clone());
        called
    }

    fn code_run_by(&self, node: Node) -> Option<Code> {
        if let Some(template) = node.included_template() {
            return match template.constant().map(|name| self.snapshot.resolve_path(&self.source.path, &name)) {
                Some(Resolved::File(path)) => Some(Code::Template(path.into())),
                _ => Some(Code::Unknown),
            };
        }
        let Some(call) = node.as_call() else {
            // A custom tag can write to its `caller`, and `cfinvoke` without a component calls this one.
            let is_custom = node.is_named("module") || node.name().starts_with('_') || node.name().contains(':');
            let invokes_own = node.is_named("invoke") && node.attribute("component").is_none();
            return (is_custom || invokes_own).then_some(Code::Unknown);
        };
        if !call.is_on_self() && !call.receiver().is_some_and(|on| on.is_identifier("super")) {
            return None;
        }
        if call.name().is_empty() || is_one_of(call.name(), &["invoke", "evaluate"]) {
            return Some(Code::Unknown);
        }
        if call.is_named("includePartial") {
            let used = self.snapshot.templates_used(self.kind.controller().unwrap_or_default(), call);
            return Some(used.into_iter().next()?.path.map_or(Code::Unknown, |path| Code::Template(path.into())));
        }
        let Callee::App(definition) = self.callee(call) else { return None };
        let (file, frame) = self.code_of(&definition);
        Some(Code::Function(file, frame))
    }

    fn reach_of(&self, frame: FrameId) -> Rc<Reach> {
        if let Some(known) = self.flow.reach.borrow().get(&frame) {
            return known.clone();
        }
        let reach = Rc::new(self.reach_from(self.called_from(frame).iter().map(|it| it.code.clone()).collect()));
        self.flow.reach.borrow_mut().insert(frame, reach.clone());
        reach
    }

    fn reach_from(&self, mut pending: Vec<Code>) -> Reach {
        let (mut reach, mut seen) = (Reach::default(), FastSet::default());
        while let Some(code) = pending.pop() {
            if seen.len() == MOST_REACHED {
                return Reach { is_partial: true, ..reach };
            } else if !seen.insert(code.clone()) {
                continue;
            }
            match code {
                Code::Function(file, frame) => {
                    reach.functions.push((file, frame));
                    pending.extend(self.in_file(file, |it| it.called_from(frame)).iter().map(|it| it.code.clone()));
                }
                Code::Template(path) => {
                    let effects = self.snapshot.derive_stable(&path, Effects::of);
                    reach.is_partial |= effects.has_unknown_include;
                    reach.templates.push(effects);
                    let named = renderers::named(self.snapshot, &path);
                    pending.extend(named.0.iter().map(|path| Code::Template(path.as_str().into())));
                }
                Code::Unknown => reach.is_partial = true,
            }
        }
        reach
    }

    /// Whether anything that a function or the top of this file runs touches the variable.
    pub(super) fn touch_below(&self, variable: Variable) -> Touch {
        self.touch_in(&self.reach_of(variable.frame), variable.scope, variable.name)
    }

    pub(super) fn touch_by(&self, code: &Code, scope: Scope, name: Name) -> Touch {
        match *code {
            Code::Function(file, frame) => self.in_file(file, |file| {
                let variable = Variable { frame, scope, name };
                if file.body().touches(variable) { Touch::Yes } else { file.touch_below(variable) }
            }),
            _ => self.touch_in(&self.reach_from(vec![code.clone()]), scope, name),
        }
    }

    fn touch_in(&self, reach: &Reach, scope: Scope, name: Name) -> Touch {
        let touches = |&(file, frame): &(FileId, FrameId)| {
            self.in_file(file, |file| file.body().touches(Variable { frame, scope, name }))
        };
        if reach.functions.iter().any(touches) || reach.templates.iter().any(|effects| effects.may_set(scope, name)) {
            Touch::Yes
        } else if reach.is_partial {
            Touch::Unknown
        } else {
            Touch::No
        }
    }

    /// Whether the function at this node includes a file that may set a name, which it can do as a local variable too.
    pub fn may_be_set_by_include(&self, node: Node, name: Name) -> bool {
        let frame = self.body().outer_frame(self.body().frame_at(node.span().start));
        let is_tag = |called: &&Called| self.source.node(called.node).is_some_and(|node| node.kind() == Kind::Tag);
        let may_set = |called: &Called| self.touch_by(&called.code, Scope::Variables, name) != Touch::No;
        self.called_from(frame).iter().filter(is_tag).any(may_set)
    }
}
