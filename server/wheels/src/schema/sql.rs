//! Which tables raw SQL may change the columns of.

use crate::eval::GAP;

#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Touches(String),
    Drops(String),
    Anything,
}

/// Words and names without their quotes or schema, and `;`, `,` and `(`. Strings and comments are left out.
fn tokens(mut sql: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == GAP || "_$.\"`[]".contains(c);
    let mut tokens = Vec::new();
    while let Some(first) = sql.chars().next() {
        let skipped = [("--", "\n"), ("/*", "*/"), ("'", "'")].into_iter().find(|(open, _)| sql.starts_with(open));
        if let Some((open, close)) = skipped {
            sql = sql[open.len()..].split_once(close).map_or("", |(_, rest)| rest);
            continue;
        }
        let length = if is_word(first) { sql.find(|c| !is_word(c)).unwrap_or(sql.len()) } else { first.len_utf8() };
        let (token, rest) = sql.split_at(length);
        if is_word(first) || ";,(".contains(first) {
            tokens.push(token.rsplit('.').next().unwrap_or(token).replace(['"', '`', '[', ']'], ""));
        }
        sql = rest;
    }
    tokens
}

pub fn effects(sql: &str) -> Vec<Effect> {
    let tokens = tokens(sql);
    let mut effects = Vec::new();
    for statement in tokens.split(|token| token == ";") {
        let is = |at: usize, words: &str| {
            statement.get(at).is_some_and(|token| words.split(' ').any(|word| token.eq_ignore_ascii_case(word)))
        };
        let named = |at: usize, effect: fn(String) -> Effect| {
            let name = (at..).find(|&at| !is(at, "if not exists only")).and_then(|at| statement.get(at));
            name.filter(|name| !name.contains(GAP)).map_or(Effect::Anything, |name| effect(name.clone()))
        };
        let is_opaque =
            is(0, "exec execute call sp_rename rename") || statement.first().is_some_and(|first| first.contains(GAP));
        effects.extend(is_opaque.then_some(Effect::Anything));
        for at in 1..statement.len() {
            let verb = (0..at)
                .rev()
                .find(|&at| !is(at, "or replace temp temporary virtual materialized unlogged"))
                .unwrap_or(0);
            let is_object = is(at, "table view");
            if is_object && is(verb, "drop") {
                // Behind another word, such as IF, it may not run.
                let effect = if verb == 0 { Effect::Drops } else { Effect::Touches };
                effects.push(named(at + 1, effect));
                effects.extend((at..statement.len()).filter(|&at| is(at, ",")).map(|at| named(at + 1, effect)));
            } else if is_object && is(verb, "create alter") {
                let only_constraints = is(at + 2, "add drop") && is(at + 3, "constraint foreign index unique check");
                let has_more =
                    (at + 3..statement.len()).any(|at| is(at, "add drop alter modify change rename primary"));
                effects.extend((!only_constraints || has_more).then(|| named(at + 1, Effect::Touches)));
            } else if (is(at, "to as") && is(at - 1, "rename") && is(1, "table")) || (is(at, "into") && is(0, "select"))
            {
                effects.push(named(at + 1, Effect::Touches));
            } else if is(at, "execute exec") && !is(at + 1, "function procedure on") {
                effects.push(Effect::Anything);
            }
        }
    }
    effects
}

#[cfg(test)]
mod tests {
    use super::{Effect::*, *};

    #[test]
    fn only_definitions_have_effects() {
        assert_eq!(
            effects("UPDATE a SET b = 'drop table c; '' alter table d' -- drop table e\n; CREATE INDEX f ON a (b)"),
            []
        );
        assert_eq!(effects("alter table a add constraint k foreign key (b) references c (id)"), []);
        assert_eq!(
            effects("ALTER TABLE dbo.[a] RENAME TO \"b\"; drop table if exists c, d"),
            [Touches("a".into()), Touches("b".into()), Drops("c".into()), Drops("d".into())]
        );
        assert_eq!(effects("create or replace view v as select \0"), [Touches("v".into())]);
        assert_eq!(effects("alter table t_\0 add x int; \0"), [Anything, Anything]);
    }
}
