//! The schema from SQL files, `db dump` and `db diff`.

mod databases;
mod files;
