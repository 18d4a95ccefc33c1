//! What several generators are made of.

pub mod column;
pub mod controller_cases;
pub mod conventions;
pub mod migration_file;
pub mod model_cases;
pub mod model_config;
pub mod names;
pub mod new_attributes;
pub mod routes_file;
pub mod spec_file;
pub mod view_file;
