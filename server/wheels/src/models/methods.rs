//! The methods that a model answers to without declaring them.

use project::inflect::capitalize;

use super::{AssociationKind, model::Model};
use crate::Place;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MethodKind {
    /// A named scope, or the one of an enum value.
    Scope,
    /// `is<Value>`.
    EnumTest,
    /// The form, such as `*HasChanged`, and the property.
    Property(&'static str, String),
    /// `findOneBy`, `findAllBy` or `findOrCreateBy`, and the property.
    Finder(&'static str, String),
    /// The form, with `*` for the name and `%` for its singular, and the association.
    Association(&'static str, String),
    /// The `shortcut` of this association.
    Shortcut(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DynamicMethod {
    pub name: String,
    pub kind: MethodKind,
    pub place: Place,
}

const PROPERTY_FORMS: &str = "*HasChanged *ChangedFrom *IsPresent *IsBlank columnFor* toggle* has* update*";
const FINDERS: [&str; 3] = ["findOneBy", "findAllBy", "findOrCreateBy"];

fn spell(form: &str, name: &str, singular: &str) -> String {
    let cased = |name: &str| if form.starts_with(['*', '%']) { name.to_owned() } else { capitalize(name) };
    form.replace('*', &cased(name)).replace('%', &cased(singular))
}

impl Model {
    /// In the order that Wheels tries them. Finders of several properties are left to [`Model::finder`].
    pub fn dynamic_methods(&self) -> Vec<DynamicMethod> {
        self.methods_of(|_| true)
    }

    /// The methods of the scopes, and those of the properties and associations whose name is wanted.
    fn methods_of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<DynamicMethod> {
        let mut methods = Vec::new();
        let mut add =
            |name: String, kind, place: &Place| methods.push(DynamicMethod { name, kind, place: place.clone() });
        self.scopes.iter().for_each(|scope| add(scope.name.text.clone(), MethodKind::Scope, &scope.name.place));
        for value in self.enums.iter().flat_map(|declared| &declared.names) {
            add(value.text.clone(), MethodKind::Scope, &value.place);
            add(spell("is*", &value.text, ""), MethodKind::EnumTest, &value.place);
        }
        for property in self.properties.iter().filter(|property| is_wanted(&property.name)) {
            for form in PROPERTY_FORMS.split(' ') {
                add(
                    spell(form, &property.name, ""),
                    MethodKind::Property(form, property.name.clone()),
                    &property.place,
                );
            }
            for finder in FINDERS {
                add(
                    format!("{finder}{}", capitalize(&property.name)),
                    MethodKind::Finder(finder, property.name.clone()),
                    &property.place,
                );
            }
        }
        for association in &self.associations {
            let name = &association.name;
            let forms = match association.kind {
                AssociationKind::BelongsTo => "* has*",
                AssociationKind::HasOne => "* has* new* create* set* remove* delete*",
                AssociationKind::HasMany => {
                    "* has* %Count findOne% new% create% add% remove% delete% removeAll* deleteAll*"
                }
            };
            for form in forms.split(' ').filter(|_| is_wanted(&name.text) || is_wanted(&association.singular)) {
                add(
                    spell(form, &name.text, &association.singular),
                    MethodKind::Association(form, name.text.clone()),
                    &name.place,
                );
            }
            if let Some(shortcut) = &association.shortcut {
                add(shortcut.text.clone(), MethodKind::Shortcut(name.text.clone()), &shortcut.place);
            }
        }
        methods
    }

    pub fn dynamic_method(&self, name: &str) -> Option<DynamicMethod> {
        let is_part = |part: &str| {
            name.as_bytes().windows(part.len().max(1)).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
        };
        self.methods_of(is_part).into_iter().find(|method| method.name.eq_ignore_ascii_case(name))
    }

    /// Whether a model with this property would have a method of this name for it, as in `titleHasChanged`.
    pub fn is_method_for_property(method: &str, property: &str) -> bool {
        match Self::finder(method) {
            Some((_, names)) => names.iter().any(|name| name.eq_ignore_ascii_case(property)),
            None => PROPERTY_FORMS.split(' ').any(|form| spell(form, property, "").eq_ignore_ascii_case(method)),
        }
    }

    /// Splits `findAllByTitleAndStatus` into its finder and the names it searches by, which need not be properties.
    pub fn finder(name: &str) -> Option<(&'static str, Vec<&str>)> {
        let starts = |finder: &&str| name.get(..finder.len()).is_some_and(|start| start.eq_ignore_ascii_case(finder));
        let finder = FINDERS.into_iter().find(starts)?;
        Some((finder, name[finder.len()..].split("And").collect()))
    }
}
