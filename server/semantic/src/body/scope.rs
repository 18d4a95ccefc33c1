//! CFML's scopes.

use std::sync::LazyLock;

use syntax::Name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// `var`, `local`, `arguments`, or a parameter.
    Local,
    Variables,
    This,
    /// Wheels' `params`. It is a struct in `variables`, and is followed key by key like a scope.
    Params,
    Url,
    Form,
    Cgi,
    Cookie,
    Session,
    Client,
    Request,
    Application,
    Server,
    /// The `variables` of the page that calls a custom tag.
    Caller,
    /// One that the engine fills, such as `attributes` or `thread`.
    Other,
}

const SCOPES: [(&str, Scope); 21] = [
    ("local", Scope::Local),
    ("arguments", Scope::Local),
    ("variables", Scope::Variables),
    ("this", Scope::This),
    ("params", Scope::Params),
    ("url", Scope::Url),
    ("form", Scope::Form),
    ("cgi", Scope::Cgi),
    ("cookie", Scope::Cookie),
    ("session", Scope::Session),
    ("client", Scope::Client),
    ("request", Scope::Request),
    ("application", Scope::Application),
    ("server", Scope::Server),
    ("caller", Scope::Caller),
    ("attributes", Scope::Other),
    ("thread", Scope::Other),
    ("thistag", Scope::Other),
    ("static", Scope::Other),
    ("super", Scope::Other),
    ("cfcatch", Scope::Other),
];

impl Scope {
    pub fn named(name: Name) -> Option<Self> {
        static NAMES: LazyLock<[Name; SCOPES.len()]> = LazyLock::new(|| SCOPES.map(|(name, _)| Name::new(name)));
        Some(SCOPES[NAMES.iter().position(|own| *own == name)?].1)
    }

    pub fn name(self) -> &'static str {
        SCOPES.iter().find(|(_, scope)| *scope == self).map_or("", |(name, _)| name)
    }

    /// Whether the visitor fills it.
    pub fn is_input(self) -> bool {
        matches!(self, Self::Params | Self::Url | Self::Form | Self::Cgi | Self::Cookie)
    }

    /// Unlike the engine's own scopes, these names give way to a local variable.
    pub(super) fn can_be_hidden(self) -> bool {
        matches!(self, Self::Params | Self::Caller | Self::Other)
    }
}
