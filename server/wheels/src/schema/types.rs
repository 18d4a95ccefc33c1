//! The types of the databases, in the migrator's words.

/// The migrator's types, each with the first words of the databases' own.
#[rustfmt::skip]
const KINDS: &[(&str, &[&str])] = &[
    ("string", &["varchar", "nvarchar", "varchar2", "nvarchar2", "varchar_ignorecase", "enum", "set", "sysname"]),
    ("char", &["char", "nchar", "character", "bpchar"]),
    ("text", &["text", "tinytext", "mediumtext", "longtext", "ntext", "clob", "nclob", "citext"]),
    ("integer", &["int", "integer", "tinyint", "smallint", "mediumint", "int2", "int4", "serial", "smallserial"]),
    ("biginteger", &["bigint", "int8", "bigserial"]),
    ("boolean", &["boolean", "bool", "bit"]),
    ("decimal", &["decimal", "dec", "numeric", "number", "money", "smallmoney"]),
    ("float", &["float", "float4", "float8", "real", "double"]),
    ("date", &["date"]),
    ("time", &["time", "timetz"]),
    ("datetime", &["datetime", "datetime2", "smalldatetime", "datetimeoffset", "timestamp", "timestamptz"]),
    ("binary", &["binary", "varbinary", "blob", "tinyblob", "mediumblob", "longblob", "bytea", "image"]),
    ("uniqueidentifier", &["uniqueidentifier", "uuid"]),
];

/// A column's type as SQL declares it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SqlType {
    /// In lower case, such as `varchar(50)`. Empty for a column that is declared without one.
    pub written: String,
    /// The migrator's type that is nearest, or else the type's own name.
    pub kind: String,
    /// The length of a string.
    pub limit: Option<String>,
}

impl SqlType {
    /// `words` and `sizes` are in lower case.
    pub(super) fn new(words: &[String], sizes: &[String]) -> Self {
        let (name, size) = (words.join(" "), sizes.join(","));
        let has = |word: &str| words.iter().any(|own| own == word);
        let listed = |word: &String| KINDS.iter().find(|(_, names)| names.contains(&word.as_str()));
        let kind = match words.iter().find_map(listed).map(|(kind, _)| *kind) {
            Some(_) if has("array") => &name,
            Some("string") if size == "max" => "text",
            Some("char") if has("large") => "text",
            Some("char") if has("varying") => "string",
            // As MySQL's driver reads it.
            Some("integer") if name == "tinyint" && size == "1" => "boolean",
            Some(kind) => kind,
            None => &name,
        };
        Self {
            limit: sizes.first().filter(|_| matches!(kind, "string" | "char")).cloned(),
            kind: kind.into(),
            written: if size.is_empty() { name } else { format!("{name}({size})") },
        }
    }

    pub(super) fn is_common(&self) -> bool {
        KINDS.iter().any(|(kind, _)| *kind == self.kind)
    }

    /// Whether an adapter of the migrator may write this type for `kind`.
    pub(super) fn may_store(&self, kind: &str) -> bool {
        let others: &[&str] = match kind {
            "string" | "char" | "text" => &["string", "char", "text"],
            "integer" | "biginteger" => &["integer", "biginteger", "boolean", "decimal"],
            "boolean" => &["integer", "decimal"],
            "decimal" | "float" => &["decimal", "float"],
            // SQLite has no types for these.
            "date" | "time" | "datetime" => &["datetime", "text"],
            "uniqueidentifier" => &["string", "char", "text", "binary"],
            "binary" => &[],
            _ => return true,
        };
        kind == self.kind || self.kind.is_empty() || others.contains(&self.kind.as_str())
    }
}
