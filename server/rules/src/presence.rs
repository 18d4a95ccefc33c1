//! Whether a name exists, where the source may not show everything.
//!
//! An unknown, such as a plugin that is not installed, leaves unsure only the names that it could explain. Of those, a
//! near miss of a known name is still reported, as a warning.

use project::nearest;
use semantic::Callee;
use syntax::is_one_of;
use wheels::{ApiScope, Class, Controller, Source};

use crate::{check::Check, dictionary::Dictionary, spelling::near_miss};

/// In the order of strength, so that the greatest of several answers holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Missing,
    /// No list has it, but something that cannot be read may.
    Unsure,
    Found,
}

/// A name to report.
pub struct Miss<'n> {
    pub meant: Option<&'n str>,
    /// False for a near miss.
    pub is_sure: bool,
}

impl Presence {
    pub fn unsure_if(may_be_hidden: bool) -> Self {
        if may_be_hidden { Self::Unsure } else { Self::Missing }
    }

    pub fn miss<'n>(self, name: &str, known: impl IntoIterator<Item = &'n str>) -> Option<Miss<'n>> {
        match self {
            Self::Missing => Some(Miss { meant: nearest(name, known), is_sure: true }),
            Self::Unsure => near_miss(name, known).map(|meant| Miss { meant: Some(meant), is_sure: false }),
            Self::Found => None,
        }
    }
}

impl Check<'_> {
    /// Whether a request for the action finds a public function or a view.
    pub fn action_presence(&self, controller: &Controller, action: &str) -> Presence {
        let class = &controller.class;
        if self.has_view(&controller.name, action) {
            return Presence::Found;
        }
        match class.function(action) {
            Some(function) if function.is_public() => Presence::Found,
            Some(_) => Presence::Missing,
            None if self.controller_has(controller, action) => Presence::Found,
            // Actions are written in controllers, so a plugin or a helper file that cannot be read explains none.
            None => Presence::unsure_if(class.may_hide(action)),
        }
    }

    pub fn may_have_action(&self, controller: &Controller, action: &str) -> bool {
        self.action_presence(controller, action) != Presence::Missing
    }

    /// The names of the controller's public functions and of its views.
    pub fn action_names(&self, controller: &Controller) -> Vec<String> {
        Dictionary::of_actions(self.snapshot, controller).names().map(String::from).collect()
    }

    /// Whether the controller can call a function of this name.
    pub fn function_presence(&self, controller: &Controller, function: &str) -> Presence {
        if self.controller_has(controller, function) {
            return Presence::Found;
        }
        let is_hidden = self.classes_of(controller).any(|class| class.may_hide(function));
        Presence::unsure_if(is_hidden || self.snapshot.mixins().may_hide(function))
    }

    fn controller_has(&self, controller: &Controller, function: &str) -> bool {
        let mut classes = self.classes_of(controller);
        classes.any(|class| class.function(function).or(class.function("onMissingMethod")).is_some())
            || self.snapshot.mixins().function("controller", function).is_some()
            || self.api.function(&[ApiScope::Controller, ApiScope::View, ApiScope::Global], function).is_some()
    }

    pub fn classes_of(&self, controller: &Controller) -> impl Iterator<Item = std::sync::Arc<Class>> {
        [controller.class.clone(), self.snapshot.globals()].into_iter().chain(self.snapshot.helpers(&controller.name))
    }

    /// Whether a plugin, a parent or an include that cannot be read could give this file a function of this name.
    pub fn may_hide_function(&self, name: &str) -> bool {
        self.snapshot.mixins().may_hide(name) || self.classes().iter().any(|class| class.may_hide(name))
    }

    /// Whether the class has a `property` that gives it this getter or setter.
    pub fn has_accessor(&self, class: &Class, name: &str) -> bool {
        let Some((verb, property)) = name.split_at_checked(3) else { return false };
        let declares = |source: &Source| {
            source.component().is_some_and(|component| component.properties().any(|own| own.is_named(property)))
        };
        let mut sources = class.lineage.iter().filter_map(|path| self.snapshot.source(path));
        is_one_of(verb, &["get", "set"]) && sources.any(|source| declares(&source))
    }

    /// The function of Wheels that a name such as `superFindAll` stands for. Wheels 3 brought these names.
    pub fn original_named(&self, name: &str, scopes: &[ApiScope]) -> Option<&str> {
        let (start, original) = name.split_at_checked("super".len())?;
        let is_alias = self.major >= 3 && start.eq_ignore_ascii_case("super");
        Some(&self.api.function(scopes, original).filter(|_| is_alias)?.name)
    }

    /// Whether the app or a plugin has a function of this name for the code of this file.
    pub fn is_replaced(&self, name: &str) -> bool {
        self.surface(None).is_some_and(|surface| matches!(self.callee_on(&surface, name), Callee::App(_)))
    }
}
