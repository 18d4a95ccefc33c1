//! Columns in the clauses of a query.

use wheels::Model;

use super::{Analysis, sql};
use crate::{
    analysis::types::Joined,
    mention::{Clause, Mention, Target},
    written::Written,
};

impl<'a> Analysis<'a> {
    pub(super) fn in_clause(&self, joined: &Joined, clause: Clause, written: &Written<'a>) -> Vec<Mention<'a>> {
        let words = match clause {
            Clause::Where => sql::in_where(&written.text),
            _ => written.items().into_iter().filter_map(|item| sql::in_item(&written.text, item)).collect(),
        };
        let mut mentions = Vec::new();
        for sql::Word { mut range, is_checked } in words {
            let (mut models, mut certain) = (joined.models.clone(), joined.certain && is_checked);
            let word = &written.text[range.clone()];
            if clause != Clause::Select && joined.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(word)) {
                continue;
            }
            if let Some((table, _)) = word.rsplit_once('.') {
                let is_its = |model: &Model| model.table.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(table));
                let owner = models.iter().find(|name| is_its(&self.snapshot.model(name))).cloned();
                let target = Target::Table { models: models.clone() };
                let qualifier = written.mention(range.start..range.start + table.len(), target);
                mentions.extend(qualifier.map(|mention| mention.certain_if(certain)));
                certain &= owner.is_some();
                models = owner.map_or(models, |owner| vec![owner]);
                range.start += table.len() + 1;
            }
            let column = written.mention(range, Target::Column { models, clause });
            mentions.extend(column.map(|mention| mention.certain_if(certain)));
        }
        mentions
    }
}
