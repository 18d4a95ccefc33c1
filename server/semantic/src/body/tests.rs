//! Compares the assignments that reach a use with those that running the code on every path finds.

use std::collections::BTreeSet;

use proptest::{prelude::*, test_runner::RngSeed};
use syntax::{Dialect, File, Kind, Node};

use super::*;

#[derive(Debug, Clone)]
enum Statement {
    Assign,
    Use,
    Return,
    Break,
    Continue,
    If(Vec<Statement>, Vec<Statement>),
    While(Vec<Statement>),
}

fn statements() -> impl Strategy<Value = Vec<Statement>> {
    use Statement::*;
    let simple =
        prop_oneof![4 => Just(Assign), 4 => Just(Use), 1 => Just(Return), 1 => Just(Break), 1 => Just(Continue)];
    let statement = simple.prop_recursive(3, 20, 4, |inner| {
        let block = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![(block(), block()).prop_map(|(then, other)| If(then, other)), block().prop_map(While)]
    });
    prop::collection::vec(statement, 1..6)
}

/// The values that `x` can have, where 0 stands for none.
type Values = BTreeSet<usize>;

/// Writes the code in both syntaxes while it runs it on sets of values.
#[derive(Default)]
struct Run {
    script: String,
    tags: String,
    assignments: usize,
    uses: Vec<Values>,
    /// For each open loop, what leaves it early and what goes round.
    loops: Vec<(Values, Values)>,
}

impl Run {
    fn write(&mut self, script: &str, tags: &str) {
        self.script += script;
        self.tags += tags;
    }

    fn block(&mut self, statements: &[Statement], mut values: Values) -> Values {
        for statement in statements {
            // What can never run has no right answer.
            if values.is_empty() {
                break;
            }
            values = self.statement(statement, values);
        }
        values
    }

    fn statement(&mut self, statement: &Statement, values: Values) -> Values {
        match statement {
            Statement::Assign => {
                self.assignments += 1;
                self.write(&format!("x = {};", self.assignments), &format!("<cfset x = {}>", self.assignments));
                return Values::from([self.assignments]);
            }
            Statement::Use => {
                self.write("y = x;", "<cfset y = x>");
                self.uses.push(values.clone());
                return values;
            }
            Statement::Return => self.write("return;", "<cfreturn>"),
            Statement::Break | Statement::Continue => {
                let Some((breaks, continues)) = self.loops.last_mut() else { return values };
                let word = if matches!(statement, Statement::Break) { "break" } else { "continue" };
                if word == "break" { breaks } else { continues }.extend(values);
                self.write(&format!("{word};"), &format!("<cf{word}>"));
            }
            Statement::If(then, other) => {
                self.write("if (a()) {", "<cfif a()>");
                let after_then = self.block(then, values.clone());
                self.write("} else {", "<cfelse>");
                let after_other = self.block(other, values);
                self.write("}", "</cfif>");
                return &after_then | &after_other;
            }
            Statement::While(body) => return self.repeat(body, values),
        }
        Values::new()
    }

    /// The second round starts with all that any round can.
    fn repeat(&mut self, body: &[Statement], values: Values) -> Values {
        let mut trial = Self { assignments: self.assignments, ..Self::default() };
        let (at_head, _) = trial.round(body, values);
        self.write("while (a()) {", "<cfloop condition=\"a()\">");
        let (at_head, breaks) = self.round(body, at_head);
        self.write("}", "</cfloop>");
        &at_head | &breaks
    }

    fn round(&mut self, body: &[Statement], values: Values) -> (Values, Values) {
        self.loops.push(Default::default());
        let at_end = self.block(body, values.clone());
        let (breaks, continues) = self.loops.pop().unwrap();
        (&(&values | &at_end) | &continues, breaks)
    }
}

fn reaching(file: &File) -> Vec<Values> {
    let body = Body::read(file);
    let uses = file.nodes_of(Kind::Identifier).filter(|it| it.is_named("x") && it.role() == syntax::Role::Value);
    let of_use = |node: Node| {
        let variable = body.reference(node).unwrap().path().unwrap().variable;
        let Some(first) = body.value_at(variable, node.span().start) else { return Values::from([0]) };
        let (mut values, mut pending, mut seen) = (Values::new(), vec![first], BTreeSet::new());
        while let Some(value) = pending.pop() {
            match body.value(value) {
                _ if !seen.insert(value) => {}
                Value::Entry(_) => _ = values.insert(0),
                Value::Tested { previous, .. } => pending.push(*previous),
                Value::Merged { arms, .. } => pending.extend(arms.iter().map(|arm| arm.value)),
                Value::Written { write, .. } => {
                    let Assigned::Expression(number) = body.writes[*write].assigned else { panic!("not a number") };
                    values.insert(file.node(number).unwrap().text().parse().unwrap());
                }
            }
        }
        values
    };
    uses.map(of_use).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_use_sees_just_the_assignments_that_can_reach_it(statements in statements()) {
        let mut run = Run::default();
        run.block(&statements, Values::from([0]));
        let script = format!("<cfscript>function f() {{ {} }}</cfscript>", run.script);
        let tags = format!("<cffunction name=\"f\">{}</cffunction>", run.tags);
        for text in [script, tags] {
            prop_assert_eq!(&reaching(&syntax::parse(&text, Dialect::of("a.cfm"))), &run.uses, "{}", text);
        }
    }

    #[test]
    fn any_text_has_a_body(words in prop::collection::vec(prop::sample::select(WORDS), 0..40)) {
        let file = syntax::parse(&words.join(" "), Dialect::of("a.cfm"));
        let body = Body::read(&file);
        for history in body.histories.values() {
            prop_assert!(history.is_sorted_by_key(|(offset, _)| *offset));
        }
    }
}

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "<cfscript>", "</cfscript>", "if (", "else", "for (", "x", "in", ")", "{", "}", "=", ";", "try", "catch (any e)",
    "finally", "switch (x)", "case 1:", "break", "function", "(", "&&", "?", ":", "var", "local.x", "\"", "#", "<cfif",
    ">", "<cfelse>", "</cfif>", "<cfloop", "<cftry>", "<cfcatch>", "return", "=>", "do", "while (",
];
