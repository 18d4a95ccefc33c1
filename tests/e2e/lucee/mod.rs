//! Lucee's reference, the servers that offer it, and drop-in tools.

mod drop_in;
mod editor;
mod http;
mod limits;
mod lookup;
mod protocol;
mod table;
