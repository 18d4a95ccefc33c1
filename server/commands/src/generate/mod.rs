//! `generate`: one file per generator, built from the pieces in `codegen`.

mod access;
mod admin;
mod api_resource;
mod auth;
mod controller;
mod helper;
mod many_to_many;
mod migration;
mod model;
mod named_route;
mod policy;
mod property;
mod resource;
mod route;
mod scaffold;
mod snippets;
mod test;
mod tool;
mod view;

pub(crate) use self::{
    access::{ADMIN_GATE, gate_code},
    helper::Helper,
    named_route::{METHODS, route_name_of},
    resource::ResourceKind,
    snippets::pattern_names,
};
use crate::{Command, create::CreateApp, verb};

pub const COMMAND: Command = Command {
    aliases: &["g"],
    selector: "type",
    ..Command::new(
        "generate",
        "Write new code that follows the app's conventions.",
        &[
            verb::<model::GenerateModel>(),
            verb::<controller::GenerateController>(),
            verb::<view::GenerateView>(),
            verb::<migration::GenerateMigration>(),
            verb::<property::GenerateProperty>(),
            verb::<route::GenerateRoute>(),
            verb::<test::GenerateTest>(),
            verb::<scaffold::GenerateScaffold>(),
            verb::<api_resource::GenerateApiResource>(),
            verb::<admin::GenerateAdmin>(),
            verb::<auth::GenerateAuth>(),
            verb::<many_to_many::GenerateManyToMany>(),
            verb::<policy::GeneratePolicy>(),
            verb::<helper::GenerateHelper>(),
            verb::<snippets::GenerateSnippets>(),
            verb::<CreateApp>(),
            verb::<tool::GenerateTool>(),
        ],
    )
};
