//! A Wheels app as found on disk: its layout, its settings, what its source says, and plans to change it.

mod app;
mod dependencies;
mod discover;
pub mod home;
pub mod index;
pub mod inflect;
mod migration_files;
mod names;
mod options;
pub mod plan;
mod settings;
pub mod text;
mod version;

pub use app::{App, Folder, Layout};
pub use dependencies::Dependency;
pub use discover::DiscoverError;
pub use inflect::Inflector;
pub use migration_files::MigrationFile;
pub use names::{is_identifier, nearest};
pub use options::{BackendChoice, InvalidFile, Level, Options};
pub use settings::{Setting, Settings};
pub use version::WheelsVersion;
