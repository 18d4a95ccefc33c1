//! Lists of names in which a misspelt one is looked up at a cost that does not grow with the list.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use syntax::is_one_of;
use wheels::{Class, Controller, Snapshot};

use crate::{spelling::near_miss, words::hash};

/// A list of up to this many names is searched whole, which also finds a name that is several slips away.
const SEARCHED_WHOLE: usize = 300;

pub struct Dictionary {
    names: Vec<String>,
    /// The positions in `names`, by each of their [`keys`].
    index: OnceLock<HashMap<u32, Vec<usize>, foldhash::fast::RandomState>>,
}

impl<S: Into<String>> FromIterator<S> for Dictionary {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), index: OnceLock::new() }
    }
}

impl Dictionary {
    pub fn of_routes(snapshot: &Snapshot) -> Arc<Self> {
        snapshot.derive("routes", |snapshot| snapshot.routes().names().collect())
    }

    pub fn of_models(snapshot: &Snapshot) -> Arc<Self> {
        snapshot.derive("models", |snapshot| Self::from_iter(snapshot.model_names()))
    }

    pub fn of_controllers(snapshot: &Snapshot) -> Arc<Self> {
        snapshot.derive("controllers", |snapshot| Self::from_iter(snapshot.controller_names()))
    }

    /// The controller's public functions and its views.
    pub fn of_actions(snapshot: &Snapshot, controller: &Controller) -> Arc<Self> {
        snapshot.derive(&format!("actions {}", controller.name), |snapshot| {
            let (controller, templates) =
                (snapshot.controller(&controller.name), snapshot.templates_of(&controller.name));
            let files = templates.iter().filter_map(|path| path.rsplit('/').next()?.split('.').next());
            let views = files.filter(|name| !name.starts_with('_') && !is_one_of(name, &["layout", "helpers"]));
            controller.actions().map(|action| action.name()).chain(views).collect()
        })
    }

    pub fn of_functions(snapshot: &Snapshot, class: &Class) -> Arc<Self> {
        let path = class.lineage.first().map_or("", |path| path);
        snapshot.derive(&format!("functions {path}"), |snapshot| match path {
            "" => Self::from_iter([""; 0]),
            path => snapshot.class(path).functions().map(|function| function.name()).collect(),
        })
    }

    /// The partials, or else the views, that are directly in a folder, as a call names them.
    pub fn of_templates(snapshot: &Snapshot, folder: &str, are_partials: bool) -> Arc<Self> {
        snapshot.derive(&format!("templates {are_partials} {folder}"), |snapshot| {
            let files = snapshot.find(folder).map(|folder| snapshot.names_in(&folder)).unwrap_or_default();
            let alike = files.iter().filter(|file| file.starts_with('_') == are_partials);
            alike.filter_map(|file| file.trim_start_matches('_').strip_suffix(".cfm")).collect()
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// The names that are worth comparing with this one: all of a short list, and the closest of a long one.
    pub fn candidates(&self, name: &str) -> Vec<&str> {
        if self.names.len() <= SEARCHED_WHOLE {
            return self.names().collect();
        }
        self.neighbours(name)
    }

    pub fn nearest(&self, name: &str) -> Option<&str> {
        project::nearest(name, self.candidates(name))
    }

    pub fn near_miss(&self, name: &str) -> Option<&str> {
        near_miss(name, self.neighbours(name))
    }

    /// Among these are the name itself and all that are one slip from it, in the order of the list.
    pub fn neighbours(&self, name: &str) -> Vec<&str> {
        let index = self.index.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>, _> = HashMap::default();
            for (position, name) in self.names.iter().enumerate() {
                for key in keys(name) {
                    index.entry(key).or_default().push(position);
                }
            }
            index
        });
        let mut positions: Vec<usize> = keys(name).filter_map(|key| index.get(&key)).flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| self.names[position].as_str()).collect()
    }
}

/// The hashes of a name, whole and with each letter left out. Two names that are one slip apart share one.
fn keys(name: &str) -> impl Iterator<Item = u32> {
    const LONGEST: usize = 100;
    let bytes = &name.as_bytes()[..name.len().min(LONGEST)];
    (0..=bytes.len()).map(move |dropped| hash(bytes[..dropped].iter().chain(bytes.iter().skip(dropped + 1))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_index_finds_what_a_search_does(name in "[abA]{3,6}", names in prop::collection::vec("[abA]{3,6}", 0..9)) {
            let dictionary = Dictionary::from_iter(names.clone());
            prop_assert_eq!(dictionary.near_miss(&name), near_miss(&name, names.iter().map(String::as_str)));
        }
    }

    #[test]
    fn a_long_list_gives_few_candidates() {
        let dictionary: Dictionary = (0..5000_u32).map(|number| format!("page{:x}", number * 7919)).collect();
        assert_eq!(dictionary.nearest("paeg1eef"), Some("page1eef"));
        assert!(dictionary.candidates("paeg1eef").len() < 10);
    }
}
