//! A field as HTML. `record` is the CFML variable that holds the object or the query.

use codegen::{attribute::Type, template::cfml_string};

use super::field::{Field, Links, Parent};

/// A run of fields in a view. It ends in a comment, where `generate property` adds more.
#[derive(Clone, Copy)]
pub enum Section {
    Inputs,
    Headings,
    Cells,
    Details,
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Inputs, Self::Headings, Self::Cells, Self::Details];

    pub fn marker(self) -> &'static str {
        match self {
            Self::Inputs => "<!--- More fields --->",
            Self::Headings => "<!--- More headings --->",
            Self::Cells => "<!--- More cells --->",
            Self::Details => "<!--- More details --->",
        }
    }

    /// Whole lines.
    pub fn markup(self, fields: &[Field], record: &str) -> String {
        let of_field = |field: &Field| {
            let is_listed =
                field.is_visible() && !field.is_automatic && field.kind != Type::Text && field.links.is_none();
            let (label, value) = (&field.label, shown(field, record, matches!(self, Self::Cells)));
            let style = if field.kind == Type::Text { " style=\"white-space: pre-wrap\"" } else { "" };
            match self {
                Self::Inputs => field.is_editable().then(|| input(field, record)),
                Self::Headings => is_listed.then(|| format!("#sortHeading(\"{label}\")#\n")),
                Self::Cells => is_listed.then(|| format!("<td data-label=\"{label}\">#{value}#</td>\n")),
                Self::Details => (field.is_visible() && !field.is_automatic)
                    .then(|| format!("<dt>{label}</dt>\n<dd{style}>#{value}#</dd>\n")),
            }
        };
        fields.iter().filter_map(of_field).collect()
    }

    pub fn whole(self, fields: &[Field], record: &str) -> String {
        let markup = self.markup(fields, record) + self.marker();
        match self {
            Self::Details => format!("<dl>\n{}</dl>", indented(&markup, "\t")),
            _ => markup,
        }
    }
}

pub fn indented(lines: &str, indent: &str) -> String {
    lines.lines().map(|line| format!("{indent}{line}\n")).collect()
}

/// The test that `value` can be formatted, and the formatting. `joint` stands between a date and a time.
pub fn formatting(field: &Field, value: &str, joint: &str) -> Option<(String, String)> {
    let (date, time) = (format!("DateFormat({value}, \"yyyy-mm-dd\")"), format!("TimeFormat({value}, \"HH:mm:ss\")"));
    let mask = format!("0.{}", "0".repeat(field.scale));
    let (test, formatted) = match field.kind {
        // NumberFormat() would round a longer one.
        Type::Decimal if field.precision.is_none_or(|digits| digits <= 15) => {
            ("IsNumeric", format!("NumberFormat({value}, \"{}\")", mask.trim_end_matches('.')))
        }
        Type::Date => ("IsDate", date),
        Type::Time => ("IsDate", time),
        Type::DateTime => ("IsDate", format!("{date} & \"{joint}\" & {time}")),
        _ => return None,
    };
    Some((test.into(), formatted))
}

/// An expression that gives HTML.
fn shown(field: &Field, record: &str, is_row: bool) -> String {
    let value = format!("{record}.{}", field.name);
    match (&field.parent, formatting(field, &value, " ")) {
        (Some(Parent { model, .. }), _) => match (&field.links, cfml_string(model)) {
            (Some(links), model) => format!("linkLine(model({model}), {})", linked_keys(links, record)),
            (None, model) if is_row => format!("parentLink(model({model}), {value}, ValueList({value}))"),
            (None, model) => format!("parentLink(model({model}), {value})"),
        },
        (_, Some((test, formatted))) => format!("{test}({value}) ? {formatted} : \"\""),
        _ if field.kind == Type::Boolean => format!("IsBoolean({value}) ? YesNoFormat({value}) : \"\""),
        _ if matches!(field.kind, Type::Float | Type::Decimal) => format!("EncodeForHTML({value}.toString())"),
        _ => format!("EncodeForHTML({value})"),
    }
}

/// An expression that gives the list of the keys that the record is linked to.
fn linked_keys(Links { association, other, .. }: &Links, record: &str) -> String {
    format!("ArrayToList(QueryColumnData({record}.{association}(), \"{other}\"))")
}

/// The statement that fetches the parents to choose from, and its variable.
fn options_query(Parent { association, model, key, title }: &Parent) -> (String, String) {
    let (rows, model) = (format!("{association}Options"), cfml_string(model));
    let columns = if key == title { key.clone() } else { format!("{key},{title}") };
    (format!("<cfset {rows} = model({model}).findAll(select=\"{columns}\", order=\"{title}\")>"), rows)
}

fn check_boxes(field: &Field, parent: &Parent, links: &Links, record: &str, message: &str) -> String {
    let (Field { name, input_name, label, .. }, Parent { key, title, .. }) = (field, parent);
    let ((query, rows), stored) = (options_query(parent), linked_keys(links, record));
    let checked = format!("<cfif ListFind({name}, {rows}.{key})> checked</cfif>");
    let lines = [
        format!("<legend>{label}</legend>"),
        query,
        format!(
            "<cfset {name} = StructKeyExists({record}, \"{name}\") ? {record}[\"{name}\"] : {record}.isNew() ? \"\" : {stored}>"
        ),
        format!("<input type=\"hidden\" name=\"{input_name}\" value=\"\">"),
        format!("<cfloop query=\"{rows}\">"),
        format!(
            "\t<label><input type=\"checkbox\" name=\"{input_name}\" value=\"#{rows}.{key}#\"{checked}> #EncodeForHTML({rows}.{title})#</label>"
        ),
        "</cfloop>".into(),
        message.into(),
    ];
    format!("<fieldset>\n{}</fieldset>\n", indented(&lines.join("\n"), "\t"))
}

fn input(field: &Field, record: &str) -> String {
    let Field { name, input_name, label, .. } = field;
    let (id, property) = (format!("{record}-{name}"), format!("{record}.{name}"));
    // A new object has only the properties that were set on it.
    let value = format!("{property} ?: {}", cfml_string(field.default.as_deref().unwrap_or_default()));
    let state = format!("aria-describedby=\"{id}-error\" aria-invalid=\"#{record}.hasErrors(\"{name}\")#\"");
    let named = format!("id=\"{id}\" name=\"{input_name}\" {state}");
    let message =
        format!("<span id=\"{id}-error\">#errorMessageOn(objectName=\"{record}\", property=\"{name}\")#</span>");
    if let (Some(parent), Some(links)) = (&field.parent, &field.links) {
        return check_boxes(field, parent, links, record, &message);
    }
    let label = format!("<label for=\"{id}\">{label}</label>");
    let required = if field.is_required { " required" } else { "" };

    let control = match (&field.parent, field.kind) {
        (None, Type::Boolean) => {
            let checked = format!("<cfif IsBoolean({value}) and ({value})> checked</cfif>");
            return format!(
                "<p>\n\t<input type=\"checkbox\" {named} value=\"1\"{checked}>\n\
                 \t<input type=\"hidden\" name=\"{input_name}($checkbox)\" value=\"0\">\n\t{label}\n\t{message}\n</p>\n"
            );
        }
        (Some(parent @ Parent { key, title, .. }), _) => {
            let (query, rows) = options_query(parent);
            let option = option(&format!("{rows}.{key}"), &format!("{rows}.{title}"), &value);
            format!("{query}\n{}", select(&format!("{named}{required}"), &format!("query=\"{rows}\""), &option))
        }
        (_, Type::Enum) => {
            let item = format!("{name}Option");
            let items = format!("list={} index=\"{item}\"", cfml_string(&field.choices.join(",")));
            select(&format!("{named}{required}"), &items, &option(&item, &item, &value))
        }
        // Left blank, it keeps what is stored.
        _ if field.is_secret => format!("<input type=\"password\" {named} autocomplete=\"new-password\">"),
        // A browser drops the first line break of a text area.
        (_, Type::Text) => {
            format!("<textarea {named} rows=\"6\"{required}>#Chr(10)##EncodeForHTML({value})#</textarea>")
        }
        _ => {
            // A value that was refused comes back as it was typed.
            let value = match formatting(field, &property, "T") {
                Some((test, formatted)) => {
                    format!("!{record}.hasErrors(\"{name}\") && {test}({property} ?: \"\") ? {formatted} : ({value})")
                }
                None if matches!(field.kind, Type::Float | Type::Decimal) => format!("({value}).toString()"),
                None => value,
            };
            format!("<input {} {named} value=\"#EncodeForHTMLAttribute({value})#\"{required}>", input_type(field))
        }
    };
    format!("<p>\n\t{label}<br>\n{}\t{message}\n</p>\n", indented(&control, "\t"))
}

fn input_type(field: &Field) -> String {
    let (kind, step) = match field.kind {
        Type::Email => ("email", None),
        Type::Url => ("url", None),
        Type::Integer | Type::BigInteger => ("number", None),
        Type::Decimal if field.scale > 0 => ("number", Some(format!("0.{}1", "0".repeat(field.scale - 1)))),
        Type::Decimal => ("number", None),
        Type::Float => ("number", Some("any".into())),
        Type::Date => ("date", None),
        Type::Time => ("time", Some("1".into())),
        Type::DateTime => ("datetime-local", Some("1".into())),
        _ => ("text", None),
    };
    let limit = field.limit.as_ref().filter(|_| kind != "number").map(|limit| format!(" maxlength=\"{limit}\""));
    let extra = step.map(|step| format!(" step=\"{step}\"")).or(limit).unwrap_or_default();
    let range = largest(field).map(|most| format!(" min=\"-{most}\" max=\"{most}\"")).unwrap_or_default();
    format!("type=\"{kind}\"{extra}{range}")
}

/// Wheels validates no range, so the database would fail on a larger number, or store another.
fn largest(field: &Field) -> Option<String> {
    match field.kind {
        Type::Integer => Some(i32::MAX.to_string()),
        Type::Decimal => {
            let whole = "9".repeat(field.precision?.checked_sub(field.scale)?);
            Some(format!("{whole:0>1}.{}", "9".repeat(field.scale)).trim_end_matches('.').into())
        }
        _ => None,
    }
}

fn select(attributes: &str, loop_attributes: &str, option: &str) -> String {
    format!(
        "<select {attributes}>\n\t<option value=\"\">(none)</option>\n\
         \t<cfloop {loop_attributes}>\n\t\t{option}\n\t</cfloop>\n</select>"
    )
}

/// All three are expressions.
fn option(value: &str, text: &str, current: &str) -> String {
    let selected = format!("<cfif Compare({value}, {current}) eq 0> selected</cfif>");
    format!("<option value=\"#EncodeForHTMLAttribute({value})#\"{selected}>#EncodeForHTML({text})#</option>")
}
