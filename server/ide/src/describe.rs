//! One-line descriptions of the app's parts, for completion, hover and lenses.

use wheels::{ApiScope, Column, DynamicMethod, MethodKind, Model, Property, Route};

use semantic::{RowsShape, Scalar, Shape, Type};

pub fn verb_and_url(route: &Route) -> String {
    format!("{} {}", if route.methods.is_empty() { "ANY".into() } else { route.methods.to_uppercase() }, route.pattern)
}

pub fn route(route: &Route) -> String {
    let or = |name: &str, variable: &str| if name.is_empty() { variable.to_owned() } else { name.to_owned() };
    let target = (route.redirect.clone())
        .unwrap_or_else(|| format!("{}#{}", or(&route.controller, "[controller]"), or(&route.action, "[action]")));
    format!("{} → {target}", verb_and_url(route))
}

/// Leaves out each route that differs from the next one only by its `.[format]`.
pub fn without_format_twins<'a>(routes: impl Iterator<Item = &'a Route>) -> Vec<&'a Route> {
    let mut kept: Vec<&Route> = Vec::new();
    for route in routes {
        kept.pop_if(|last| {
            last.pattern.strip_suffix(".[format]") == Some(&route.pattern) && last.methods == route.methods
        });
        kept.push(route);
    }
    kept
}

pub fn column_type(column: &Column) -> String {
    let kind = if column.kind.is_empty() { "column" } else { &column.kind };
    let mut parts = vec![column.limit.as_ref().map_or(kind.into(), |limit| format!("{kind}({limit})"))];
    parts.extend(column.primary_key.then(|| "primary key".into()));
    parts.extend((!column.nullable && !column.primary_key).then(|| "not null".into()));
    parts.extend(column.default.as_ref().filter(|own| !own.is_empty()).map(|default| format!("default {default}")));
    parts.join(", ")
}

pub fn property_type(property: &Property) -> String {
    property.column.as_ref().map_or_else(|| "calculated".into(), column_type)
}

pub fn value(value: &Type) -> String {
    match value {
        Type::Model(model) => {
            let shape = match model.shape {
                Shape::Class => "class",
                Shape::Builder => "query builder",
                Shape::Query => "query",
                Shape::Row => "row",
                Shape::Object => "object",
                Shape::ObjectOrFalse => "object, or false",
                Shape::Array => "array",
            };
            format!("{} {shape}", model.name)
        }
        Type::Table(name) => format!("table {}", name.as_deref().unwrap_or("builder")),
        Type::Api(ApiScope::Mapper) => "route mapper".into(),
        Type::Api(ApiScope::Expectation) => "expectation".into(),
        Type::Api(ApiScope::TestClient) => "test client".into(),
        Type::Api(_) => "Wheels".into(),
        Type::Component(path) => path.clone(),
        Type::Rows(rows) => match rows.shape {
            RowsShape::Query => "query".into(),
            RowsShape::Array => "array of rows".into(),
            RowsShape::Row => "row".into(),
        },
        Type::Struct => "struct".into(),
        Type::Array => "array".into(),
        Type::Scalar(Scalar::Text) => "string".into(),
        Type::Scalar(Scalar::Number) => "number".into(),
        Type::Scalar(Scalar::Boolean) => "boolean".into(),
        Type::Scalar(Scalar::Date) => "date".into(),
        Type::Union(types) => types.iter().map(self::value).collect::<Vec<_>>().join(" or "),
    }
}

pub fn dynamic_method(model: &Model, method: &DynamicMethod) -> String {
    let model_name = &model.name;
    match &method.kind {
        MethodKind::Scope => format!("A scope of {model_name}"),
        MethodKind::EnumTest => format!("Whether the {model_name} has this enum value"),
        MethodKind::Property(_, name) => format!("From the property {model_name}.{name}"),
        MethodKind::Finder(_, name) => format!("Finds by {model_name}.{name}"),
        MethodKind::Association(_, name) | MethodKind::Shortcut(name) => {
            let kind = model.association(name).map_or("", |association| association.kind.name());
            format!("From {kind}(\"{name}\") of {model_name}")
        }
    }
}
