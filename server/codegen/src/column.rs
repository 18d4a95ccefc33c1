//! An attribute as a migration writes it.

use serde::Serialize;

use crate::{
    attribute::{Attribute, Type},
    conventions::Conventions,
    template::cfml_string,
};

#[derive(Serialize)]
pub struct Column {
    pub name: String,
    /// The call on the table builder.
    call: String,
    indexed: bool,
    unique: bool,
}

impl Column {
    pub fn of(attribute: &Attribute, conventions: &Conventions) -> Self {
        let name = conventions.column_name(attribute);
        let size = |position: usize, default: u32| attribute.size.get(position).copied().unwrap_or(default);
        let (function, mut options) = match attribute.kind {
            Type::String | Type::Email | Type::Url | Type::Enum => {
                ("string", attribute.size.iter().map(|limit| format!("limit={limit}")).collect())
            }
            // Only SQL Server has a type for it.
            Type::Uuid => ("string", vec!["limit=36".into()]),
            Type::Text => ("text", vec![]),
            // A reference gets an index and no constraint, because Wheels' constraints fail on SQLite.
            Type::Integer | Type::References => ("integer", vec![]),
            // Wheels has no big integer for PostgreSQL and SQL Server, where it would write a column without a type.
            Type::BigInteger => {
                let kind = r#"columnType=Len(this.adapter.typeToSQL("biginteger")) ? "biginteger" : "decimal""#;
                ("column", vec![kind.into(), "precision=19".into(), "scale=0".into()])
            }
            Type::Decimal => ("decimal", vec![format!("precision={}", size(0, 10)), format!("scale={}", size(1, 2))]),
            Type::Float => ("float", vec![]),
            Type::Boolean => ("boolean", vec![]),
            Type::Date => ("date", vec![]),
            Type::Time => ("time", vec![]),
            Type::DateTime => ("datetime", vec![]),
            Type::Binary => ("binary", vec![]),
        };
        options.extend(attribute.default.as_ref().map(|default| format!("default={}", cfml_string(default))));
        options.extend(attribute.required.then(|| format!("{}=false", conventions.nullable_argument())));

        let key = if function == "column" { "columnName" } else { "columnNames" };
        let options: String = options.iter().map(|option| format!(", {option}")).collect();
        Self {
            call: format!("{function}({key}={}{options})", cfml_string(&name)),
            name,
            indexed: attribute.index || attribute.unique || attribute.kind == Type::References,
            unique: attribute.unique,
        }
    }
}
