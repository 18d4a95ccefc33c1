//! All the types that one value can have.

use std::rc::Rc;

use super::{ModelType, Shape, Type};

/// A value with more types than this counts as anything.
const MOST_TYPES: usize = 8;

/// The default has none: no value has been seen yet. Joining only ever adds, which is why the solver ends.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Types {
    /// Sorted, so that the order in which they were met does not show.
    known: Option<Rc<[Type]>>,
    /// It can also be something that is not known.
    pub is_open: bool,
    /// It has too many types to keep, and so has whatever is worked out from it.
    pub is_anything: bool,
}

impl From<Type> for Types {
    fn from(only: Type) -> Self {
        Self { known: Some(Rc::new([only])), ..Self::default() }
    }
}

impl From<Option<Type>> for Types {
    fn from(only: Option<Type>) -> Self {
        only.map_or(Self::UNKNOWN, Self::from)
    }
}

impl Types {
    pub const UNKNOWN: Self = Self { known: None, is_open: true, is_anything: false };
    pub const ANYTHING: Self = Self { known: None, is_open: true, is_anything: true };

    pub fn known(&self) -> &[Type] {
        self.known.as_deref().unwrap_or_default()
    }

    pub fn join(&mut self, other: Self) {
        self.is_open |= other.is_open;
        if self.is_anything || other.is_anything {
            *self = Self::ANYTHING;
        } else if self.known.is_none() {
            self.known = other.known;
        } else if !other.known().iter().all(|own| self.known().contains(own)) {
            let mut all = [self.known(), other.known()].concat();
            all.sort();
            all.dedup();
            if all.len() > MOST_TYPES { *self = Self::ANYTHING } else { self.known = Some(all.into()) }
        }
    }

    /// Puts in each type's place those that `change` gives.
    pub fn flat_map(&self, change: impl Fn(&Type) -> Self) -> Self {
        let mut changed = Self { known: None, ..*self };
        for own in self.known() {
            changed.join(change(own));
        }
        changed
    }

    /// One type for all of them. A model is certain only if all agree.
    pub fn merged(&self) -> Option<Type> {
        match self.known() {
            [] => None,
            [Type::Model(first), others @ ..] => Some(Type::Model(merged_models(first, others, self.is_open))),
            [first @ (Type::Table(_) | Type::Api(_) | Type::Component(_)), ..] => Some(first.clone()),
            [Type::Rows(first), others @ ..] => {
                let certain = first.certain && !self.is_open && others.is_empty();
                Some(Type::Rows(crate::Rows { certain, ..first.clone() }))
            }
            // To call a value text because its default is, would mislead.
            _ if self.is_open => None,
            [only] => Some(only.clone()),
            several => Some(Type::Union(several.to_vec())),
        }
    }
}

fn merged_models(first: &ModelType, others: &[Type], is_open: bool) -> ModelType {
    let mut model = ModelType { certain: first.certain && !is_open, ..first.clone() };
    for other in others {
        let Type::Model(other) = other else {
            model.certain = false;
            continue;
        };
        let both_objects = model.is_object() && other.is_object();
        let is_alike = other.name.eq_ignore_ascii_case(&model.name) && (other.shape == model.shape || both_objects);
        model.certain &= other.certain && is_alike;
        model.columns_known &= other.columns_known && other.joined == model.joined;
        if both_objects && other.shape != model.shape {
            model.shape = Shape::Object;
        }
    }
    model
}
