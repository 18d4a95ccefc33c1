//! The models that `include` joins.

use syntax::Node;

use crate::{
    Analysis,
    mention::{Clause, Mention, Target},
    written::Written,
};

/// The models that one query reads.
#[derive(Debug, Clone, Default)]
pub(crate) struct Joined {
    pub models: Vec<String>,
    /// Names that `select` makes up.
    pub aliases: Vec<String>,
    pub certain: bool,
}

impl Joined {
    pub fn only(model: &str, certain: bool) -> Self {
        Self { models: vec![model.into()], aliases: Vec::new(), certain }
    }

    pub fn column(&self, clause: Clause) -> Target {
        Target::Column { models: self.models.clone(), clause }
    }
}

impl Analysis<'_> {
    /// Each name of `comments(author),tags`, against the model that its parentheses put it in.
    pub(crate) fn included<'n>(&self, model: &str, include: &Written<'n>) -> Vec<Mention<'n>> {
        let mut mentions = Vec::new();
        let mut models = vec![Some(model.to_owned())];
        let mut start = 0;
        let ends = include.text.char_indices().filter(|(_, letter)| matches!(letter, ',' | '(' | ')'));
        for (end, sign) in ends.chain([(include.text.len(), ',')]) {
            let owner = models.last().cloned().flatten();
            let mention = owner.and_then(|model| include.mention(start..end, Target::Association { model }));
            match sign {
                '(' => models.push(mention.as_ref().and_then(|mention| self.associated_model(mention))),
                ')' if models.len() > 1 => drop(models.pop()),
                _ => {}
            }
            mentions.extend(mention);
            start = end + 1;
        }
        mentions
    }

    fn associated_model(&self, mention: &Mention) -> Option<String> {
        let Target::Association { model } = &mention.target else { return None };
        self.other_end(model, &mention.name)
    }

    /// The model that an association leads to, as its file spells it.
    pub fn other_end(&self, model: &str, association: &str) -> Option<String> {
        let model = self.snapshot.model(model);
        let other = &model.association(association).filter(|own| !own.model.is_empty())?.model;
        Some(self.snapshot.model(other).name.clone())
    }

    /// Adds the models that an `include` joins.
    pub(crate) fn join(&self, joined: &mut Joined, include: Node) {
        for written in self.all_written(include) {
            for mention in self.included(&joined.models[0].clone(), &written) {
                let Target::Association { model } = &mention.target else { continue };
                let goes_through =
                    self.snapshot.model(model).association(&mention.name).is_some_and(|own| own.foreign_key.is_empty());
                let model = self.associated_model(&mention);
                joined.certain &= model.is_some() && !goes_through;
                joined.models.extend(model.filter(|model| !joined.models.contains(model)));
            }
        }
    }
}
