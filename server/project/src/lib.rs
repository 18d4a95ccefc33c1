//! A Wheels app as found on disk: its layout, its version, its text files, and plans to change it.

mod app;
mod dependencies;
mod discover;
mod extensions;
pub mod home;
pub mod inflect;
mod listing;
mod migration_files;
mod names;
mod paths;
pub mod plan;
pub mod search;
pub mod text;
mod version;

pub use app::{App, Folder, Layout};
pub use dependencies::Dependency;
pub use discover::DiscoverError;
pub use extensions::{has_extension, is_source};
pub use inflect::Inflector;
pub use listing::first_few;
pub use migration_files::MigrationFile;
pub use names::{is_identifier, nearest};
pub use paths::{device_in, real_path};
pub use version::WheelsVersion;

/// The file at an app's top that lists the findings which its owner has accepted.
pub const BASELINE_FILE: &str = "wheels-lsp-baseline.json";
