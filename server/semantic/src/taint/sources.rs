//! Where a visitor's text enters the app.

use syntax::{Access, Kind, Name, Node, is_one_of};
use wheels::{FileKind, Model, Property};

use crate::{
    Analysis, Owner, Scope, Target,
    analysis::flow::Site,
    body::Assigned,
    hazard::{Hazard, Hazard::*},
};

const ALL: &[Hazard] = &[Sql, Markup, Redirect, Path, Choice];

/// The names in the request's scopes that are harmless, and for what. All others are the visitor's to choose.
const HARMLESS: &[(Scope, &[&str], &[Hazard])] = &[
    // Wheels sets them from the route that matched, and strips all but letters and digits from the first two.
    (Scope::Params, &["controller", "action", "route"], ALL),
    // A route takes only a word for it, and Wheels answers only in the formats that the controller provides.
    (Scope::Params, &["format"], &[Markup]),
    // A link cannot make a browser send another host's name, so a visitor can fool only themselves.
    (Scope::Cgi, &["http_host", "server_name"], &[Markup, Redirect, Path]),
    // These lead to a page of the app, or back to the page that the visitor has come from.
    (Scope::Cgi, &["http_referer", "path_info", "request_url"], &[Redirect]),
];

const SENT_CGI: &[&str] = &["query_string", "path_info", "request_url", "request_uri", "server_name", "content_type"];

pub(super) fn is_chosen_by_visitor(scope: Scope, name: Option<Name>, hazard: Hazard) -> bool {
    let is_harmless = |&(own, names, hazards): &(Scope, &[&str], &[Hazard])| {
        own == scope && hazards.contains(&hazard) && name.is_some_and(|name| names.contains(&name.as_str()))
    };
    // The request's headers are under `HTTP_`. The server sets the rest of `cgi`, but for these.
    let is_sent = |name: Name| name.as_str().starts_with("http_") || SENT_CGI.contains(&name.as_str());
    (scope != Scope::Cgi || name.is_none_or(is_sent)) && !HARMLESS.iter().any(is_harmless)
}

#[derive(PartialEq)]
pub(super) enum Column {
    FreeText,
    Other,
}

impl Analysis<'_> {
    /// A request calls a remote function directly. A scope's handler is made to be called with a request's values,
    /// and the quoting that Wheels 4 does for it does not protect an unquoted one.
    pub(super) fn is_open_parameter(&self, site: Site, hazard: Hazard) -> bool {
        let Some(Assigned::Argument(parameter)) = self.write_at(site).map(|write| write.assigned) else { return false };
        let Some(function) = self.source.node(parameter).and_then(|it| it.parent()?.as_function()) else {
            return false;
        };
        let is_handler = |owner: &Owner| {
            let model = self.snapshot.model(&owner.name);
            model.scopes.iter().flat_map(|scope| &scope.handler).any(|handler| handler.is(function.name()))
        };
        (function.access() == Access::Remote && self.kind == FileKind::Other)
            || (hazard == Sql && self.own_model().is_some_and(is_handler))
    }

    /// What kind of column `post.title`, or a bare name in a loop over a query, reads.
    pub(super) fn column_at(&self, node: Node) -> Option<Column> {
        let may_be_column = node.kind() == Kind::Member || (node.kind() == Kind::Identifier && self.is_template());
        let mention = may_be_column.then(|| self.mentions_of(node))?.pop()?;
        let is_column = matches!(mention.target, Target::Column { .. });
        let (model, property) = is_column.then(|| mention.property(self.snapshot))??;
        Some(if is_free_text(&model, &property) { Column::FreeText } else { Column::Other })
    }
}

/// Keys are made by the app, and enums and lists of choices allow only what it lists.
fn is_free_text(model: &Model, property: &Property) -> bool {
    let name = &property.name;
    let restricts = |kind: &str| is_one_of(kind, &["validatesInclusionOf", "validatesNumericalityOf"]);
    let is_restricted = model.enums.iter().any(|declared| declared.property.is(name))
        || model.validations.iter().any(|validation| validation.property.is(name) && restricts(validation.kind));
    let holds_it = |keys: &[String]| keys.iter().any(|key| key.eq_ignore_ascii_case(name));
    let is_foreign_key = model.associations.iter().any(|association| holds_it(&association.foreign_key));
    let is_text = |column: &wheels::Column| is_one_of(&column.kind, &["string", "text"]) && !column.primary_key;
    property.column.as_ref().is_some_and(is_text) && !is_restricted && !is_foreign_key
}
