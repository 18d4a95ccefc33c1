use semantic::{Mention, Target};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "regrouped-join",
    severity: Severity::Warning,
    doc: "From Wheels 3, an `include` such as `comments(user)` puts the inner join inside the outer one, so it also finds \
          the rows that have no comments. Up to 4.0.5, it does so for every outer join of that `include`, which gives SQL \
          that databases refuse, and it loses the inner join if the outer one is spelt `joinType=\"left\"`.",
    example: Example {
        within: "action",
        wrong: r#"model("Post").findAll(include="comments(post)");"#,
        right: r#"model("Comment").findAll(include="post");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V3]),
    check,
    ..Rule::DEFAULT
};

struct Join<'a> {
    name: &'a str,
    is_inner: bool,
    /// The position of the join in whose parentheses it stands.
    parent: Option<usize>,
}

fn check(check: &Check, found: &mut Findings) {
    check_declarations(check, found);
    let is_included = |mention: &&Mention| mention.argument.as_ref().is_some_and(|(_, name)| name == "include");
    let mentions: Vec<_> = check.all_mentions().iter().filter(is_included).collect();
    for include in mentions.chunk_by(|one, other| one.node == other.node) {
        if let Some(message) = joins_of(check, include).and_then(|joins| change_in(check, &joins)) {
            found.add(include[0].node.span(), message);
        }
    }
}

fn check_declarations(check: &Check, found: &mut Findings) {
    for call in check.framework_calls(&["belongsTo", "hasOne", "hasMany"]) {
        let is_left = |value: &Node| value.constant().is_some_and(|text| text.trim().eq_ignore_ascii_case("left"));
        let Some(value) = call.named("joinType").filter(is_left) else { continue };
        let message = "From Wheels 3, a query throws if it includes an inner join inside this one. \
                       `outer` is the same join, and does not throw.";
        found.add(value.span(), message).fix(Fix::safe("Spell it `outer`").replace(value.span(), "\"outer\""));
    }
}

/// `None` if an association is not known.
fn joins_of<'a>(check: &Check, include: &[&'a Mention]) -> Option<Vec<Join<'a>>> {
    let (mut joins, mut open) = (Vec::new(), Vec::new());
    for (position, mention) in include.iter().enumerate() {
        let Target::Association { model } = &mention.target else { return None };
        let is_inner = check.snapshot.model(model).association(&mention.name)?.is_inner_join();
        joins.push(Join { name: &mention.name, is_inner, parent: open.last().copied() });
        let next = include.get(position + 1).map_or(mention.span.end, |next| next.span.start);
        for sign in (Span { start: mention.span.end, end: next }).of(check.source.text()).chars() {
            match sign {
                '(' => open.push(position),
                ')' => drop(open.pop()),
                _ => {}
            }
        }
    }
    Some(joins)
}

fn change_in(check: &Check, joins: &[Join]) -> Option<String> {
    let outer_parent = |join: &Join| join.parent.map(|parent| &joins[parent]).filter(|parent| !parent.is_inner);
    if !check.crosses(V4_0_6) {
        // These releases regroup only an `include` that ends in its one pair of parentheses.
        let parent = joins.last()?.parent?;
        let has_one_pair = joins.iter().all(|join| join.parent.is_none_or(|own| own == parent));
        let outer_joins = joins.iter().filter(|join| !join.is_inner).count();
        if !has_one_pair || outer_joins == 0 || outer_joins == joins.len() {
            return None;
        }
        if outer_joins > 1 || joins.iter().any(|join| join.is_inner && outer_parent(join).is_none()) {
            let message = "From Wheels 3 to 4.0.5 this mix of inner and outer joins gives SQL that databases refuse. \
                           Give its associations one `joinType`, or go to a later Wheels.";
            return Some(message.into());
        }
    }
    let outer = joins.iter().filter(|join| join.is_inner).find_map(outer_parent)?.name;
    Some(format!(
        "After the upgrade this also finds the rows that have no `{outer}`, with empty values for those. \
         If it should not, leave them out in `where`."
    ))
}
