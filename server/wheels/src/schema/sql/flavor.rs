//! Which database a script was written for. It decides where strings, comments and statements end.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    MySql,
    Postgres,
    Sqlite,
    SqlServer,
    Unknown,
}

/// How much of a script's start is searched for signs.
pub const HEAD_BYTES: usize = 64 << 10;

/// What each database's tools write, in lower case.
const SIGNS: &[(Flavor, &[&str])] = &[
    (
        Flavor::MySql,
        &[
            "-- mysql dump",
            "-- mariadb dump",
            "-- phpmyadmin",
            "/*!",
            "/*m!",
            ") engine",
            ")engine",
            "foreign_key_checks",
        ],
    ),
    (Flavor::Postgres, &["-- postgresql database", "standard_conforming_strings", "from stdin"]),
    (Flavor::Sqlite, &["-- sqlite", "pragma ", " autoincrement", "sqlite_sequence"]),
    (Flavor::SqlServer, &["\ngo\n", "\ngo\r", "[dbo]", "set ansi_nulls", "object_id(", "] identity"]),
];

impl Flavor {
    /// The earliest sign counts, since later ones may be in the text of rows.
    pub fn of(head: &[u8]) -> Self {
        let head = String::from_utf8_lossy(head).to_ascii_lowercase();
        let (mut flavor, mut before) = (Self::Unknown, head.as_str());
        for (own, signs) in SIGNS {
            for sign in *signs {
                if let Some(at) = before.find(sign) {
                    (flavor, before) = (*own, &before[..at]);
                }
            }
        }
        if flavor == Self::Unknown && head.contains(" auto_increment") { Self::MySql } else { flavor }
    }
}
