//! `packages`: the Wheels package registry, and the packages in `vendor/`.

mod archive;
mod browse;
mod install;
mod installed;
mod loading;
mod registry;
mod release;
mod version;

pub(crate) use self::installed::remove_empty_folders;
use crate::{Command, verb};

pub const COMMAND: Command = Command {
    default_verb: Some("list"),
    ..Command::new(
        "packages",
        "Find and install Wheels packages.",
        &[
            verb::<browse::List>(),
            verb::<browse::Search>(),
            verb::<browse::Show>(),
            verb::<install::Add>(),
            verb::<install::Update>(),
            verb::<install::Remove>(),
            verb::<browse::AboutRegistry>(),
        ],
    )
};
