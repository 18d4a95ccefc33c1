//! What a file is to Wheels, by its path.

use super::{ApiScope, Snapshot, class::dotted_name, folder_of};
use project::Folder;

/// A view's `controller` is its folder, dotted, and is empty at the top. Other controllers can render it too.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileKind {
    Model(String),
    /// A controller, or a template under `controllers/`, which has no name.
    Controller(String),
    View {
        controller: String,
        action: String,
    },
    Partial {
        controller: String,
        name: String,
    },
    Layout {
        controller: String,
    },
    Helpers {
        controller: String,
    },
    Migration,
    Seed,
    Routes,
    Config,
    Event,
    Global,
    Test,
    Other,
}

impl FileKind {
    /// The parts of the framework that bare calls in such a file reach.
    pub fn scopes(&self) -> &'static [ApiScope] {
        use ApiScope::*;
        match self {
            Self::Model(_) => &[Model, Global],
            Self::Controller(_)
            | Self::View { .. }
            | Self::Partial { .. }
            | Self::Layout { .. }
            | Self::Helpers { .. } => &[Controller, View, Global],
            Self::Migration => &[Migration, Global],
            Self::Seed => &[Seeder, Global],
            Self::Test => &[Spec, UnitTest, Global],
            Self::Routes | Self::Config | Self::Event | Self::Global => &[Global],
            Self::Other => &[],
        }
    }

    /// The controller that the file belongs to by convention.
    pub fn controller(&self) -> Option<&str> {
        match self {
            Self::Controller(controller)
            | Self::View { controller, .. }
            | Self::Partial { controller, .. }
            | Self::Layout { controller }
            | Self::Helpers { controller } => Some(controller.as_str()).filter(|name| !name.is_empty()),
            _ => None,
        }
    }
}

impl Snapshot {
    pub fn kind_of(&self, path: &str) -> FileKind {
        let config = self.config();
        let is_component = path.to_lowercase().ends_with(".cfc");
        let named = |folders: &[String]| {
            folders
                .iter()
                .find_map(|folder| dotted_name(folder, path))
                .map(|name| if is_component { name } else { String::new() })
        };
        if let Some(kind) =
            named(&config.models).map(FileKind::Model).or(named(&config.controllers).map(FileKind::Controller))
        {
            return kind;
        }
        if let Some(below) =
            path.strip_prefix(&config.views).and_then(|rest| rest.strip_prefix('/')).filter(|_| !is_component)
        {
            let controller = folder_of(below).replace('/', ".");
            let name = below.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
            return match (name.strip_prefix('_'), name.to_lowercase().as_str()) {
                (Some(name), _) => FileKind::Partial { controller, name: name.into() },
                (_, "layout") => FileKind::Layout { controller },
                (_, "helpers") => FileKind::Helpers { controller },
                _ => FileKind::View { controller, action: name.into() },
            };
        }
        let path = path.to_lowercase();
        let below = |folder| path.strip_prefix(self.app().folder(folder)).and_then(|rest| rest.strip_prefix('/'));
        let by_folder = [
            (Folder::Migrations, FileKind::Migration),
            (
                Folder::Config,
                if below(Folder::Config).is_some_and(|rest| rest.starts_with("routes")) {
                    FileKind::Routes
                } else {
                    FileKind::Config
                },
            ),
            (Folder::Events, FileKind::Event),
            (Folder::Global, FileKind::Global),
            (Folder::Tests, FileKind::Test),
        ];
        let other = match &path {
            path if path.starts_with("app/db/seeds") => FileKind::Seed,
            path if path.starts_with("db/migrate/") && self.migrations_folder().eq_ignore_ascii_case("db/migrate") => {
                FileKind::Migration
            }
            _ => FileKind::Other,
        };
        by_folder.into_iter().find(|(folder, _)| below(*folder).is_some()).map_or(other, |(_, kind)| kind)
    }
}
