//! Follows declarative CFML (routes, migrations, `config()`) without running it, and tells a host each call it meets.
//!
//! Constants, variables, includes, the app's own functions and loops over constants are followed. Where the way is not
//! known, every way is taken "in doubt", and the host learns that the call is not certain.

mod calls;
mod expressions;
mod value;

use std::{collections::HashMap, sync::Arc};

use syntax::{Kind, Node, Role};
pub(super) use value::{Argument, GAP, Invocation, Site, Value};

use super::{Cause, Class, Gap, Resolved, Snapshot, Source};

const MAX_STEPS: u32 = 500_000;
/// Keeps the recursion within a 2 MB stack.
const MAX_DEPTH: u32 = 120;

pub(super) enum Reply {
    /// Not a function of the host's.
    Unhandled,
    Value(Value),
    /// Run this closure on the value, call [`Host::after_callback`], and give the value.
    Callback(Site, Value),
}

pub(super) trait Host {
    /// The plugins' functions for this target are followed, where the host does not handle the call.
    const PLUGIN_TARGET: Option<&'static str> = None;

    fn call(&mut self, call: &mut Invocation) -> Reply;

    fn after_callback(&mut self, _call: &Invocation) {}
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

#[derive(Default)]
struct Frame {
    variables: HashMap<String, Value>,
    /// A closure also sees the frame below.
    is_closure: bool,
    /// The level in the lineage of the function that runs.
    level: usize,
    /// An uncertain `return`, `break` or `continue` has been passed.
    may_have_left: bool,
}

pub(super) struct Evaluator<'a, H> {
    snapshot: &'a Snapshot,
    host: &'a mut H,
    class: &'a Class,
    /// The first is the `variables` scope.
    frames: Vec<Frame>,
    including: Vec<Arc<str>>,
    doubt: u32,
    depth: u32,
    steps: u32,
    complete: bool,
}

/// Follows a template. Returns whether all the code that it leads to could be read.
pub(super) fn run_template(snapshot: &Snapshot, path: &str, host: &mut impl Host) -> bool {
    let class = snapshot.class(path);
    let mut evaluator = Evaluator::new(snapshot, &class, host);
    evaluator.include(path);
    evaluator.complete
}

/// Follows a component's function, if it has it. Returns whether all the code that it leads to could be read.
pub(super) fn run_function(snapshot: &Snapshot, class: &Class, name: &str, host: &mut impl Host) -> bool {
    follow_function(snapshot, class, name, host) && class.complete
}

/// Follows the `config()` of a model or a controller. Returns the gaps that may hide some of what it does.
pub(super) fn run_constructor(snapshot: &Snapshot, class: &Class, host: &mut impl Host) -> Vec<Gap> {
    let name = snapshot.config().constructor();
    let is_followed = follow_function(snapshot, class, name, host);
    // An include cannot replace the component's own function. What it adds shows as an unknown call.
    let has_own = class.function(name).is_some_and(|own| own.level == 0);
    let may_hide = |gap: &&Gap| match gap.cause {
        Cause::UnknownInclude => !has_own || Some(&gap.place.path) != class.lineage.first(),
        _ => gap.may_hold(name),
    };
    let mut gaps: Vec<_> = class.gaps.iter().filter(may_hide).cloned().collect();
    if let Some(definition) = class.function(name).filter(|_| !is_followed) {
        gaps.push(Gap { cause: Cause::NotFollowed, place: definition.place() });
    }
    gaps
}

fn follow_function(snapshot: &Snapshot, class: &Class, name: &str, host: &mut impl Host) -> bool {
    let mut evaluator = Evaluator::new(snapshot, class, host);
    for source in class.lineage.iter().rev().filter_map(|path| snapshot.source(path)) {
        let constructor = source.component().into_iter().flat_map(|component| component.children());
        constructor.filter(|node| node.kind() == Kind::Assign).for_each(|node| drop(evaluator.value(&source, node)));
    }
    if let Some(definition) = class.function(name) {
        evaluator.enter(&definition.source, definition.function(), definition.level, Some(&[]));
    }
    evaluator.complete
}

impl<'a, H: Host> Evaluator<'a, H> {
    fn new(snapshot: &'a Snapshot, class: &'a Class, host: &'a mut H) -> Self {
        let frames = vec![Frame::default()];
        Self { snapshot, host, class, frames, including: Vec::new(), doubt: 0, depth: 0, steps: 0, complete: true }
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the first frame is never removed")
    }

    fn is_certain(&self) -> bool {
        self.doubt == 0 && !self.frames.iter().any(|frame| frame.may_have_left)
    }

    /// Runs `work` one level deeper, unless a limit is reached.
    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth >= MAX_DEPTH {
            self.steps = MAX_STEPS;
            self.complete = false;
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs code that may not run. What it assigns is unknown afterwards.
    fn in_doubt(&mut self, work: impl FnOnce(&mut Self) -> Flow) {
        let before: Vec<_> = self.frames.iter().map(|frame| frame.variables.clone()).collect();
        self.doubt += 1;
        let flow = work(self);
        self.doubt -= 1;
        self.frame().may_have_left |= flow != Flow::Next;
        for (frame, before) in self.frames.iter_mut().zip(before) {
            self.steps += before.len() as u32 / 8;
            let changed = frame.variables.iter_mut().filter(|(name, value)| before.get(*name) != Some(value));
            changed.for_each(|(_, value)| *value = Value::Unknown);
        }
    }

    fn include(&mut self, path: &str) {
        let source = self.snapshot.source(path).filter(|source| !self.including.contains(&source.path));
        self.complete &= source.as_ref().is_some_and(|source| !source.has_errors());
        if let Some(source) = source {
            self.including.push(source.path.clone());
            self.run(&source, source.root());
            self.including.pop();
        }
    }

    fn run(&mut self, source: &Arc<Source>, node: Node) -> Flow {
        self.step(|this| this.statement(source, node)).unwrap_or(Flow::Return(Value::Unknown))
    }

    fn run_child(&mut self, source: &Arc<Source>, node: Node, role: Role) -> Flow {
        node.child(role).map_or(Flow::Next, |child| self.run(source, child))
    }

    fn statement(&mut self, source: &Arc<Source>, node: Node) -> Flow {
        match node.kind() {
            Kind::File | Kind::Block | Kind::Try | Kind::Finally | Kind::Unknown => {
                return node
                    .children()
                    .map(|child| self.run(source, child))
                    .find(|flow| *flow != Flow::Next)
                    .unwrap_or(Flow::Next);
            }
            Kind::If => match self.child_value(source, node, Role::Condition).truth() {
                Some(truth) => return self.run_child(source, node, if truth { Role::Then } else { Role::Else }),
                None => [Role::Then, Role::Else]
                    .into_iter()
                    .for_each(|role| self.in_doubt(|this| this.run_child(source, node, role))),
            },
            Kind::Switch => return self.run_child(source, node, Role::Body),
            Kind::Case => self.in_doubt(|this| match this.run_child(source, node, Role::Body) {
                Flow::Break => Flow::Next,
                flow => flow,
            }),
            // Leaving from a handler follows a failure, which says nothing about the code after a success.
            Kind::Catch => self.in_doubt(|this| {
                this.run_child(source, node, Role::Body);
                Flow::Next
            }),
            Kind::Loop => return self.repeat(source, node),
            Kind::Return => return Flow::Return(self.child_value(source, node, Role::Value)),
            Kind::Break => return Flow::Break,
            Kind::Continue => return Flow::Continue,
            Kind::Tag => return self.tag(source, node),
            Kind::Function | Kind::Component | Kind::Property | Kind::Text => {}
            _ => drop(self.value(source, node)),
        }
        Flow::Next
    }

    fn tag(&mut self, source: &Arc<Source>, node: Node) -> Flow {
        if let Some(template) = node.included_template() {
            let template = self.value(source, template);
            match template.text().map_or(Resolved::Missing, |path| self.snapshot.resolve_path(&source.path, path)) {
                Resolved::File(path) => self.include(&path),
                _ => self.complete = false,
            }
        } else if node.is_named("query") {
            self.query_tag(source, node);
        } else {
            let flow = self.run_child(source, node, Role::Body);
            if let Some(written) = node.attribute("variable").and_then(Node::constant) {
                self.assign(&written.split('.').collect::<Vec<_>>(), false, Value::Unknown);
            }
            return flow;
        }
        Flow::Next
    }

    fn repeat(&mut self, source: &Arc<Source>, node: Node) -> Flow {
        let named = node.attribute("item").or(node.attribute("index")).and_then(Node::constant);
        let target =
            node.child(Role::Target).and_then(Node::path).or(named.as_ref().map(|name| name.split('.').collect()));
        let over = node.child(Role::Value).or(node.attribute("array")).or(node.attribute("list"));
        let items =
            over.filter(|_| node.attribute("delimiters").is_none()).and_then(|over| self.value(source, over).items());
        if let (Some(target), Some(items)) = (&target, items) {
            for item in items {
                self.assign(target, node.has_var(), item);
                match self.run_child(source, node, Role::Body) {
                    Flow::Break => break,
                    Flow::Return(value) => return Flow::Return(value),
                    _ => {}
                }
            }
            return Flow::Next;
        }
        // One pass stands for all, so whatever the loop changes is unknown from the start.
        let changed = node.descendants().filter_map(|inner| match inner.kind() {
            Kind::Assign => inner.child(Role::Target)?.path(),
            Kind::Unary if matches!(inner.name(), "++" | "--") => inner.child(Role::Value)?.path(),
            _ => None,
        });
        changed.chain(target).for_each(|path| self.assign(&path, false, Value::Unknown));
        self.in_doubt(|this| match this.run_child(source, node, Role::Body) {
            Flow::Break | Flow::Continue => Flow::Next,
            flow => flow,
        });
        Flow::Next
    }
}
