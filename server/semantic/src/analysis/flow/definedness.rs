//! Whether a variable or a key exists where it is read.

use syntax::{Call, Kind, Name, Node, NodeId, Role, is_one_of};
use wheels::{Controller, Definition, Place};

use super::{Ending, Link, Point, Site, Step, entries::Paths};
use crate::{
    Analysis,
    body::{Arm, Assigned, Keys, Scope, Test, Value, Variable, VariablePath, Write},
};

/// One use of a variable's value.
#[derive(Debug, Clone, Copy)]
pub struct Read {
    /// The `x`, `local.x` or `session.x`, without the keys after it.
    pub node: NodeId,
    pub path: VariablePath,
    /// Whether the code copes with a missing value, as in `x ?: 1`, `x?.y` and `IsNull(x)`.
    pub is_optional: bool,
}

/// What its own function or template has done to a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Definedness {
    Set,
    Unset,
    /// Some paths set it. The `catch`, the branch or the `if` without an `else` is one that does not.
    Partly(NodeId),
}

impl Analysis<'_> {
    /// In the order of the text.
    pub fn reads(&self) -> &[Read] {
        self.flow.reads.get_or_init(|| self.source.nodes_of(Kind::Identifier).filter_map(|it| self.read(it)).collect())
    }

    fn read(&self, first: Node) -> Option<Read> {
        let (mut node, mut reference) = (first, self.body().reference(first)?);
        while reference.path().is_none() {
            node = node.parent().filter(|_| node.role() == Role::Receiver)?;
            reference = self.body().reference(node)?;
        }
        let mut whole = node;
        while let Some(outer) = whole.parent().filter(|it| whole.role() == Role::Receiver && it.kind() != Kind::Call) {
            whole = outer;
        }
        let parent = whole.parent()?;
        let is_replaced = whole.role() == Role::Target && (parent.kind() != Kind::Assign || parent.is_named("="));
        // Script lets an attribute's word go without quotes.
        let is_word = parent.kind() == Kind::Pair && parent.role() == Role::Attribute && !parent.is_named("default");
        let is_declaration = parent.kind() == Kind::Assign && parent.child(Role::Value).is_none();
        if is_replaced || is_word || is_declaration {
            return None;
        }
        let is_optional = self.source.text()[node.span().end as usize..].starts_with("?.") || is_asked_for(whole);
        Some(Read { node: node.id(), path: reference.path()?, is_optional })
    }

    /// The writes of this file, in the order of the text.
    pub fn writes(&self) -> &[Write] {
        &self.body().writes
    }

    pub fn is_written(&self, variable: Variable) -> bool {
        !self.body().written(variable).is_empty()
    }

    /// The variable of `x`, `session.x` or a string that names one, with the keys inside it.
    pub fn variable_path(&self, node: Node) -> Option<VariablePath> {
        self.body().named_reference(node)?.path()
    }

    /// Whether its function or template asks anywhere if the variable exists.
    pub fn is_asked_about(&self, variable: Variable) -> bool {
        // A bare name and `variables.name` are asked about in either spelling, and `local` is that of the closure.
        let outer = self.in_outer_function(variable);
        let alike =
            [variable, Variable { scope: Scope::Local, ..outer }, Variable { scope: Scope::Variables, ..outer }];
        let count = if matches!(variable.scope, Scope::Local | Scope::Variables) { alike.len() } else { 1 };
        let mut tests = alike[..count].iter().flat_map(|variable| self.body().tests_of(*variable));
        tests.any(|test| matches!(test, Test::Exists | Test::Absent))
    }

    pub fn key_asked_by(&self, call: Call) -> Option<VariablePath> {
        self.body().asked_by(call.node()).filter(|path| path.keys.is_empty())
    }

    /// The variable of this name and scope as the declared function around a closure has it.
    pub fn in_outer_function(&self, variable: Variable) -> Variable {
        Variable { frame: self.body().outer_frame(variable.frame), ..variable }
    }

    pub fn is_tested(&self, variable: Variable, test: Test) -> bool {
        self.body().tests_of(variable).any(|own| own == test)
    }

    pub fn definedness(&self, variable: Variable, offset: u32) -> Definedness {
        self.body().value_at(variable, offset).map_or(Definedness::Unset, |value| self.all_definedness()[value.index()])
    }

    /// The paths on which an action reaches its view with the variable set in some branches only.
    pub fn gaps_before_view(&self, action: Node, name: Name) -> Vec<NodeId> {
        let variable = Variable { frame: self.body().frame_of(action), scope: Scope::Variables, name };
        let mut gaps = Vec::new();
        for exit in self.body().exits(variable.frame).iter().filter(|it| self.ending_of_exit(it) == Ending::Returns) {
            let Some(value) = self.body().value_at(variable, exit.offset) else { continue };
            let states = self.all_definedness();
            let state = match self.body().value(value) {
                Value::Merged { arms, statement } => self.merged(arms, *statement, states, Paths::WithoutResponse),
                _ => states[value.index()],
            };
            if let Definedness::Partly(gap) = state {
                gaps.push(gap);
            }
        }
        gaps
    }

    /// One pass is enough: a value comes after those that it is made of, but for the later rounds of a loop.
    fn all_definedness(&self) -> &[Definedness] {
        self.flow.definedness.get_or_init(|| {
            let mut states = Vec::with_capacity(self.body().values().len());
            for value in self.body().values() {
                states.push(match value {
                    Value::Entry(_) => Definedness::Unset,
                    // A `param` without a default only demands the variable.
                    Value::Written { write, previous } if self.writes()[*write].assigned == Assigned::Default(None) => {
                        states[previous.index()]
                    }
                    Value::Written { .. } | Value::Tested { test: Test::Exists, .. } => Definedness::Set,
                    Value::Tested { previous, .. } => states[previous.index()],
                    Value::Merged { arms, statement } => self.merged(arms, *statement, &states, Paths::All),
                });
            }
            states
        })
    }

    fn merged(&self, arms: &[Arm], statement: NodeId, states: &[Definedness], paths: Paths) -> Definedness {
        let goes_on = |arm: &&Arm| match self.ending_of_branch(arm.branch) {
            Ending::Returns => paths == Paths::All || !arm.has_responded,
            ending => ending == Ending::Responds && paths == Paths::All,
        };
        let state = |arm: &Arm| states.get(arm.value.index()).copied().unwrap_or(Definedness::Set);
        let live: Vec<_> = arms.iter().filter(goes_on).collect();
        let Some(lacking) = live.iter().find(|arm| state(arm) != Definedness::Set) else { return Definedness::Set };
        if live.iter().all(|arm| state(arm) == Definedness::Unset) {
            return Definedness::Unset;
        }
        // A loop is meant to run, a closure to be called, and the cases of a `switch` to be all that there are.
        let kind = self.source.node(statement).map(Node::kind);
        match state(lacking) {
            _ if !matches!(kind, Some(Kind::If | Kind::Try | Kind::Catch)) => Definedness::Set,
            Definedness::Unset => Definedness::Partly(lacking.branch.unwrap_or(statement)),
            partly => partly,
        }
    }

    /// Whether other code may have set a variable by the time that its function or template reads it.
    pub fn may_arrive(&self, variable: Variable) -> bool {
        self.may_exist(&[self.site(Point::Entry(variable), Keys::default())])
    }

    /// Whether an action and its filters may set a variable for the action's own view, if it shows that at all.
    pub fn may_leave(&self, controller: &Controller, action: &str, name: Name) -> bool {
        let (steps, mut sites) = (self.after_action(controller, action, Scope::Variables, name), Vec::new());
        if steps.is_empty() {
            return true;
        }
        for step in steps {
            match step {
                Step::To(site, _) => sites.push(site),
                Step::Unset => {}
                _ => return true,
            }
        }
        self.may_exist(&sites)
    }

    fn may_exist(&self, sites: &[Site]) -> bool {
        let mut may_exist = false;
        for &site in sites {
            self.walk_back(site, |site, steps| {
                let is_demand = |write: &Write| write.assigned == Assigned::Default(None);
                may_exist |= matches!(site.point, Point::Expression(_))
                    || self.in_file(site.file, |file| file.write_at(site).is_some_and(|write| !is_demand(write)))
                    || steps.iter().any(|step| !matches!(step, Step::To(..) | Step::Unset));
                steps.retain(|_| !may_exist);
            });
        }
        may_exist
    }

    /// The struct literal that is sure to be what `receiver.key` is read from, when nothing gives it that key.
    pub fn struct_without(&self, member: Node) -> Option<Place> {
        let (mut literal, mut may_exist) = (None, false);
        self.walk_back(self.site_of(member, Keys::default()), |site, steps| {
            let found = |step: &Step| match step {
                Step::To(next, link) => next.keys.is_empty() || *link == Link::Tested(Test::Exists),
                other => !matches!(other, Step::Unset | Step::Unread),
            };
            may_exist |= steps.iter().any(found) || self.in_file(site.file, |file| file.writes_inside(site));
            steps.retain(|_| !may_exist);
            if let (Point::Expression(node), [Step::Unset], 1) = (site.point, &steps[..], site.keys.len()) {
                literal = self.in_file(site.file, |file| Some(file.source.place(file.source.node(node)?.span())));
            }
        });
        literal.filter(|_| !may_exist)
    }

    /// `a.b.c = 1` makes the struct `a.b`.
    fn writes_inside(&self, site: Site) -> bool {
        self.write_at(site).is_some_and(|write| !site.keys.is_empty() && write.keys.starts_with(&site.keys))
    }

    /// Where a function declares a local variable of this name.
    pub fn local_in(&self, definition: &Definition, name: Name) -> Option<Place> {
        let (file, frame) = self.code_of(definition);
        self.in_file(file, |file| {
            let values = file.body().written(Variable { frame, scope: Scope::Local, name });
            let mut writes = values.iter().filter_map(|value| file.body().write_of(*value));
            Some(file.source.place(writes.find(|write| !matches!(write.assigned, Assigned::Argument(_)))?.span))
        })
    }
}

fn is_asked_for(value: Node) -> bool {
    // In `a ?: b ?: c`, the middle one is asked for as well.
    let is_fallback = |node: Node| node.kind() == Kind::Binary && is_one_of(node.name(), &["?:", "??"]);
    let mut operand = value;
    while let Some(outer) = operand.parent() {
        match operand.role() {
            Role::Left if is_fallback(outer) => return true,
            Role::Receiver => operand = outer,
            Role::Right if is_fallback(outer) => operand = outer,
            _ => return outer.kind() == Kind::Call && outer.is_named("isNull"),
        }
    }
    false
}
