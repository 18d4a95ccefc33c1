//! `generate`: one file per generator, built from the pieces in `parts`.

mod attribute;
mod controller;
mod migration;
mod model;
mod parts;
mod property;
mod route;
mod test;
mod tool;
mod view;

use crate::{Command, verb};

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
            verb::<tool::GenerateTool>(),
        ],
    )
};
