//! Writes and edits CFML in the way that the app already does, for `generate` and `destroy`.

pub mod attribute;
pub mod base_code;
pub mod base_controller;
pub mod column;
pub mod controller_cases;
pub mod conventions;
pub mod declarations;
pub mod inverse;
pub mod migration_file;
pub mod model_cases;
pub mod model_config;
pub mod model_file;
pub mod names;
pub mod navigation;
pub mod new_attributes;
pub mod placeholders;
pub mod project_templates;
pub mod reserved_words;
pub mod route_scopes;
pub mod routes_file;
pub mod secrets;
pub mod spec_file;
pub mod template;
pub mod view_file;
