//! What the app did while it ran some code, as `request`, `eval` and `crawl` report it.

mod parameters;
mod queries;
mod thrown;

pub use queries::Queries;
pub use thrown::Thrown;
