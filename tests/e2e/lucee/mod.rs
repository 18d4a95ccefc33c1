//! Lucee's reference, the servers that offer it, and drop-in tools.

mod table;
