//! The paths through branches, loops, `try` and closures.

use syntax::{Call, Kind, Node, Role, is_one_of};

use super::{
    Test, Variable,
    builder::{Builder, Jumps},
    conditions::{self, is_and, is_or},
    paths::{self, Segments},
    values::{Arm, Exit, Value, ValueId},
};
use crate::hash::{FastMap, FastSet};

/// Further jumps out of one statement are not followed, nor further tests along one `else if`. Each one copies what
/// has changed so far.
const MOST_COPIES: usize = 64;

/// The functions with which an action answers the request and goes on.
pub const RENDERERS: &[&str] =
    &["renderView", "renderPage", "renderText", "renderPartial", "renderWith", "renderNothing", "sendFile"];

fn has_effect(node: Node) -> bool {
    match node.kind() {
        Kind::Function | Kind::Closure | Kind::If | Kind::Ternary | Kind::Switch | Kind::Loop | Kind::Try => true,
        Kind::Catch | Kind::Case | Kind::Return | Kind::Break | Kind::Continue | Kind::Assign | Kind::Tag => true,
        Kind::Binary => is_and(node) || is_or(node),
        Kind::Unary => matches!(node.name(), "++" | "--"),
        // A chain of calls is walked without recursion, as it may be very long.
        Kind::Call => node.is_statement() && node.child(Role::Receiver).is_none_or(|on| Segments::of(on).is_some()),
        _ => false,
    }
}

impl Builder {
    pub fn walk(&mut self, node: Node) {
        if has_effect(node) { self.visit(node) } else { self.walk_below(node) }
    }

    fn walk_below(&mut self, node: Node) {
        for inner in node.descendants_until(has_effect).filter(|inner| has_effect(*inner)) {
            self.visit(inner);
        }
    }

    fn walk_children(&mut self, node: Node, role: Role) {
        for child in node.children_in(role) {
            self.walk(child);
        }
    }

    fn visit(&mut self, node: Node) {
        match node.kind() {
            Kind::Function | Kind::Closure => self.function(node),
            Kind::If | Kind::Ternary => self.branches(node),
            Kind::Binary => self.short_circuit(node),
            Kind::Switch => self.switch(node),
            Kind::Loop => self.repeat(node),
            Kind::Try => self.attempt(node),
            // Outside the statement that it belongs to.
            Kind::Catch | Kind::Case => self.optional(node),
            Kind::Break | Kind::Continue => self.jump(node),
            Kind::Return => self.leave(node),
            Kind::Tag if node.is_named("output") && node.attribute("query").is_some() => self.repeat(node),
            Kind::Tag if node.is_named("thread") => self.optional(node),
            Kind::Tag if node.is_named("exit") => self.leave(node),
            _ => {
                self.walk_below(node);
                self.write(node, node.span().end);
                match node.as_call() {
                    Some(call) => self.after_call(call),
                    None => self.is_reachable &= !stops_request(node),
                }
            }
        }
    }

    fn after_call(&mut self, call: Call) {
        if call.is_on_self() {
            self.is_reachable &= !stops_request(call.node());
            self.has_responded |= responds(call);
            self.learn(conditions::passed(call, &self.body.frames), call.span().end);
        }
    }

    pub fn exit(&mut self, offset: u32, statement: Option<Node>, value: Option<Node>) {
        if self.is_reachable {
            let (frame, has_responded) = (self.frame, self.has_responded);
            let (statement, value) = (statement.map(Node::id), value.map(Node::id));
            self.body.exits.push(Exit { frame, offset, statement, value, has_responded });
        }
    }

    fn leave(&mut self, node: Node) {
        self.walk_below(node);
        let value = node.child(Role::Value);
        if let Some(call) = value.and_then(Node::as_call).filter(|call| call.is_on_self()) {
            self.is_reachable &= !stops_request(call.node());
            self.has_responded |= responds(call);
        }
        self.exit(node.span().start, Some(node), value);
        self.is_reachable = false;
    }

    /// A closure may run at any later time, or never. A declared function shares no variable with what is around it.
    fn function(&mut self, node: Node) {
        let (mark, outer) = (self.mark(), std::mem::replace(&mut self.frame, self.body.frame_of(node)));
        let mut paths = Vec::from_iter(self.path_since(mark, None));
        (self.is_reachable, self.has_responded) = (true, false);
        self.jumps.push(Jumps { kind: Kind::Function, mark, breaks: Vec::new(), continues: Vec::new() });
        for parameter in node.children_in(Role::Parameter) {
            self.write(parameter, parameter.name_span().start);
        }
        let body = node.child(Role::Body);
        body.into_iter().for_each(|body| self.walk(body));
        self.exit(node.span().end.saturating_sub(1), None, body.filter(|body| body.kind() != Kind::Block));
        self.jumps.pop();
        if node.kind() == Kind::Closure && !paths.is_empty() {
            self.is_reachable = true;
            paths.extend(self.path_since(mark, None));
            self.merge(mark, &paths, node, node.span().end);
        } else {
            self.rewind(mark, node.span().end);
        }
        self.frame = outer;
    }

    fn optional(&mut self, node: Node) {
        let mark = self.mark();
        let mut paths = Vec::from_iter(self.path_since(mark, None));
        self.write(node, node.span().start);
        self.walk_below(node);
        paths.extend(self.path_since(mark, Some(node)));
        self.merge(mark, &paths, node, node.span().end);
    }

    /// An `if` with its `else if`s, or `a ? b : c`.
    fn branches(&mut self, first: Node) {
        self.walk_children(first, Role::Condition);
        let (start, mut paths, mut node) = (self.mark(), Vec::new(), first);
        loop {
            let (condition, then) = (node.child(Role::Condition).unwrap_or(node), node.child(Role::Then));
            let (before, middle) = (self.mark(), then.unwrap_or(condition).span().end);
            self.assume(condition, true, condition.span().end);
            self.walk_children(node, Role::Then);
            paths.extend(self.path_since(start, then));
            self.rewind(before, middle);
            if self.changes_since(start) < MOST_COPIES {
                self.assume(condition, false, middle);
            }
            match node.child(Role::Else) {
                Some(next) if next.kind() == Kind::If => {
                    self.walk_children(next, Role::Condition);
                    node = next;
                }
                last => {
                    self.walk_children(node, Role::Else);
                    paths.extend(self.path_since(start, last));
                    break;
                }
            }
        }
        self.merge(start, &paths, first, first.span().end);
    }

    fn short_circuit(&mut self, chain: Node) {
        let operands = conditions::operands(chain);
        operands.iter().take(1).for_each(|first| self.walk(*first));
        let mark = self.mark();
        let mut paths = Vec::from_iter(self.path_since(mark, None));
        for pair in operands.windows(2) {
            self.assume(pair[0], is_and(chain), pair[0].span().end);
            self.walk(pair[1]);
        }
        paths.extend(self.path_since(mark, None));
        self.merge(mark, &paths, chain, chain.span().end);
    }

    fn switch(&mut self, node: Node) {
        let subject = node.child(Role::Condition).or(node.attribute("expression")).map(Node::unquoted);
        subject.into_iter().for_each(|subject| self.walk(subject));
        let subject = subject.and_then(|subject| paths::reference(subject, &self.body.frames)?.path());
        let cases = node.child(Role::Body).into_iter().flat_map(Node::children).filter(|it| it.kind() == Kind::Case);
        let (mark, is_tag) = (self.mark(), !node.name().is_empty());
        self.jumps.push(Jumps { kind: Kind::Switch, mark, breaks: Vec::new(), continues: Vec::new() });
        let (mut ends, mut fallen, mut has_default) = (Vec::new(), None, false);
        for case in cases {
            let is_default = case.child(Role::Value).or(case.attribute("value")).is_none();
            has_default |= is_default;
            self.rewind(mark, case.span().start);
            self.learn(Vec::from_iter(subject.filter(|_| !is_default).map(|it| (it, Test::Restricted))), 0);
            let ways_in: Vec<_> = self.path_since(mark, None).into_iter().chain(fallen.take()).collect();
            self.merge(mark, &ways_in, node, case.span().start);
            self.walk_children(case, Role::Body);
            let end = self.path_since(mark, case.child(Role::Body));
            if is_tag || self.changes_since(mark) > MOST_COPIES { ends.extend(end) } else { fallen = end }
        }
        self.rewind(mark, node.span().end);
        ends.extend(fallen.into_iter().chain(self.path_since(mark, None).filter(|_| !has_default)));
        ends.extend(self.jumps.pop().into_iter().flat_map(|jumps| jumps.breaks));
        self.merge(mark, &ends, node, node.span().end);
    }

    fn repeat(&mut self, node: Node) {
        let (body, condition) = (node.child(Role::Body), node.child(Role::Condition));
        for role in [Role::Init, Role::Value, Role::Attribute] {
            self.walk_children(node, role);
        }
        let head = node.children().filter(|it| matches!(it.role(), Role::Init | Role::Value | Role::Attribute)).last();
        let start = head.map_or(node.span().start, |head| head.span().end);
        let heads = self.open_loop(node, start);
        let mark = self.mark();
        self.jumps.push(Jumps { kind: Kind::Loop, mark, breaks: Vec::new(), continues: Vec::new() });
        let tests_first = condition.filter(|condition| body.is_none_or(|body| condition.id() < body.id()));
        let is_endless =
            condition.map_or(head.is_none_or(|it| it.role() == Role::Init), |it| it.boolean() == Some(true));
        tests_first.into_iter().for_each(|condition| self.walk(condition));
        let mut ends = Vec::from_iter(self.path_since(mark, None).filter(|_| !is_endless && tests_first == condition));
        tests_first.into_iter().for_each(|condition| self.assume(condition, true, condition.span().end));
        self.write(node, start);
        // The step is read where it is written, which is before the body.
        self.walk_children(node, Role::Step);
        self.walk_children(node, Role::Body);
        if tests_first != condition {
            self.walk_children(node, Role::Condition);
            ends.extend(self.path_since(mark, None).filter(|_| !is_endless));
        }
        let Some(Jumps { breaks, mut continues, .. }) = self.jumps.pop() else { return };
        continues.extend(self.path_since(mark, None));
        for (variable, head) in heads {
            if let Value::Merged { arms, .. } = &mut self.body.values[head.index()] {
                arms.extend(continues.iter().filter_map(|path| path.arm_of(variable)));
            }
        }
        ends.extend(breaks);
        self.merge(mark, &ends, node, node.span().end);
    }

    /// Gives each variable that the loop writes a value to which the later rounds are added.
    fn open_loop(&mut self, node: Node, offset: u32) -> Vec<(Variable, ValueId)> {
        let (mut heads, mut seen) = (Vec::new(), FastSet::default());
        for write in self.body.writes_within(node) {
            let variable = self.body.writes[write].variable;
            if seen.insert(variable) {
                let before = Arm { value: self.current(variable), branch: None, has_responded: self.has_responded };
                let head = self.add(Value::Merged { arms: vec![before], statement: node.id() });
                self.set(variable, head, offset);
                heads.push((variable, head));
            }
        }
        heads
    }

    fn jump(&mut self, node: Node) {
        let is_break = node.kind() == Kind::Break;
        let target = self.jumps.iter().rposition(|jumps| is_break || jumps.kind != Kind::Switch);
        if let Some(target) = target.filter(|target| self.jumps[*target].kind != Kind::Function) {
            let jumps = &self.jumps[target];
            let is_cheap = jumps.kind == Kind::Switch || jumps.breaks.len() + jumps.continues.len() < MOST_COPIES;
            let path = is_cheap.then(|| self.path_since(jumps.mark, node.parent())).flatten();
            let jumps = &mut self.jumps[target];
            if is_break { &mut jumps.breaks } else { &mut jumps.continues }.extend(path);
        }
        self.is_reachable = false;
    }

    fn attempt(&mut self, node: Node) {
        let Some(body) = node.child(Role::Body) else { return };
        let is_handler = |node: &Node| matches!(node.kind(), Kind::Catch | Kind::Finally);
        let (mark, first_value) = (self.mark(), self.body.values.len());
        for statement in body.children().filter(|statement| !is_handler(statement)) {
            self.walk(statement);
        }
        let mut paths = Vec::from_iter(self.path_since(mark, Some(body)));
        let attempted = self.written_since(first_value, body);
        let handlers: Vec<_> = body.children().chain(node.children()).filter(is_handler).collect();
        for catch in handlers.iter().filter(|handler| handler.kind() == Kind::Catch) {
            self.rewind(mark, catch.span().start);
            for (variable, values, is_sure) in &attempted {
                let before = Some(self.current(*variable)).filter(|_| !is_sure);
                let arm = |value| Arm { value, branch: None, has_responded: self.has_responded };
                let arms = before.into_iter().chain(values.iter().copied()).map(arm).collect();
                let value = self.add(Value::Merged { arms, statement: catch.id() });
                self.set(*variable, value, catch.span().start);
            }
            self.write(*catch, catch.span().start);
            self.walk_children(*catch, Role::Body);
            paths.extend(self.path_since(mark, catch.child(Role::Body)));
        }
        let finally = handlers.iter().find(|handler| handler.kind() == Kind::Finally);
        self.merge(mark, &paths, node, finally.map_or(node.span().end, |finally| finally.span().start));
        finally.into_iter().for_each(|finally| self.walk_below(*finally));
    }

    /// What the guarded code gives each variable, and whether it does so before anything can throw.
    fn written_since(&self, first_value: usize, guarded: Node) -> Vec<(Variable, Vec<ValueId>, bool)> {
        let can_throw = |node: &Node| matches!(node.kind(), Kind::Call | Kind::New | Kind::Tag | Kind::If | Kind::Loop);
        let first_risk = guarded.descendants().find(can_throw);
        let (mut written, mut positions) = (Vec::new(), FastMap::default());
        for value in (first_value..self.body.values.len()).map(|value| ValueId(value as u32)) {
            let Some(write) = self.body.write_of(value) else { continue };
            let position = *positions.entry(write.variable).or_insert_with(|| {
                let statement = guarded.file().node(write.statement).unwrap_or(guarded);
                let is_sure = first_risk.is_none_or(|risk| statement.span().end <= risk.span().start);
                written.push((write.variable, Vec::new(), is_sure));
                written.len() - 1
            });
            written[position].1.push(value);
        }
        written
    }
}

/// Whether nothing runs after this tag or call. A redirect ends the request unless it is delayed.
pub fn stops_request(node: Node) -> bool {
    let option = |name| node.attribute(name).or_else(|| node.as_call()?.named(name));
    let is_on = |name| option(name).is_some_and(|value| value.boolean() != Some(false));
    match node.kind() {
        Kind::Tag | Kind::Call if is_one_of(node.name(), &["abort", "throw", "rethrow", "location"]) => true,
        Kind::Tag | Kind::Call if is_one_of(node.name(), &["dump", "writeDump"]) => is_on("abort"),
        Kind::Tag if node.is_named("content") => is_on("file") || is_on("variable"),
        Kind::Call => node.is_named("redirectTo") && !is_on("delay"),
        _ => false,
    }
}

fn responds(call: Call) -> bool {
    (is_one_of(call.name(), RENDERERS) && call.named("returnAs").is_none()) || call.is_named("redirectTo")
}
