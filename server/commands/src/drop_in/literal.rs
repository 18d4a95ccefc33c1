//! Reads a tool's name, description and schema from its source, so that listing it needs no Java.

use serde_json::{Value, json};
use syntax::{Kind, Node, Role};

const BASES: [&str; 3] = ["Tool", "org.lucee.extension.mcp.Tool", "org.lucee.extension.mcp.tools.Tool"];
const KEYS: [&str; 3] = ["name", "description", "inputSchema"];

#[derive(Debug, PartialEq)]
pub enum Reading {
    NoTool,
    /// An object of the [`KEYS`].
    Literal(Value),
    /// Only the engine can tell.
    Computed {
        has_own_base: bool,
    },
}

pub fn read(text: &str) -> Reading {
    let file = syntax::parse(text, syntax::Dialect::Component);
    let Some(component) = file.component() else {
        let is_broken =
            file.skipped().is_some() || file.errors().iter().any(|it| it.problem != syntax::Problem::NoComponent);
        return if is_broken { Reading::Computed { has_own_base: false } } else { Reading::NoTool };
    };
    let is_abstract = component.text().get(..8).is_some_and(|start| start.eq_ignore_ascii_case("abstract"))
        || component
            .attribute("modifier")
            .and_then(Node::word)
            .is_some_and(|word| word.eq_ignore_ascii_case("abstract"));
    let Some(base) = component.extends().and_then(Node::word).filter(|_| !is_abstract) else { return Reading::NoTool };
    if !BASES.iter().any(|known| known.eq_ignore_ascii_case(&base)) {
        return Reading::Computed { has_own_base: true };
    }
    let has_own_getter = KEYS.iter().any(|key| file.function(&format!("get{key}")).is_some());
    let declared = declaration(component.node()).filter(|_| !has_own_getter && file.includes().next().is_none());
    declared.map_or(Reading::Computed { has_own_base: false }, Reading::Literal)
}

/// `None` unless loading the component does nothing to the three variables but assign literals to them.
fn declaration(component: Node) -> Option<Value> {
    let mut declared = json!({ "name": null, "description": "", "inputSchema": {} });
    let in_init = component.file().function("init").into_iter().flat_map(|init| init.descendants());
    // A call may do anything to them, but one inside the value of another variable is taken to be a constructor.
    let is_statement_call = |node: Node| node.kind() == Kind::Call && node.role() == Role::Item;
    for node in component.own_descendants().chain(in_init) {
        if is_statement_call(node) && node.parent().is_some_and(|parent| parent.kind() != Kind::Array) {
            return None;
        }
        let Some(key) = key_named_by(node) else { continue };
        let assignment = node.parent().filter(|parent| parent.kind() == Kind::Assign && parent.is_named("="))?;
        if node.role() != Role::Target || assignment.is_conditional() || assignment.enclosing_function().is_some() {
            return None;
        }
        declared[key] = value(assignment.child(Role::Value).filter(|value| !value.has_errors())?)?;
    }
    declared["name"].is_string().then_some(declared)
}

fn key_named_by(node: Node) -> Option<&'static str> {
    let name = match node.path()?[..] {
        [name] => name,
        [scope, name] if scope.eq_ignore_ascii_case("variables") => name,
        _ => return None,
    };
    KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(name))
}

fn value(node: Node) -> Option<Value> {
    match node.kind() {
        Kind::Struct => {
            let entries = node.entries().map(|entry| Some((entry.name()?.to_owned(), value(entry.value())?)));
            entries.collect::<Option<_>>().map(Value::Object)
        }
        Kind::Array => node.children().map(value).collect(),
        Kind::Boolean => node.boolean().map(Value::from),
        Kind::Number | Kind::Unary => node.text().parse().ok().map(Value::Number),
        _ => node.constant().map(Value::from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(body: &str) -> Reading {
        read(&format!(
            "component extends=\"Tool\" {{\n variables.name = \"t\";\n {body}\n function exec(args) {{ var name = f(); g(); }} }}"
        ))
    }

    #[test]
    fn literals_are_read_in_any_spelling() {
        let schema = r#"{type: "object", "properties" = {pageSize: {minimum: -1.5, "enum": [1, "2", true]}}}"#;
        let read_as =
            json!({ "type": "object", "properties": { "pageSize": { "minimum": -1.5, "enum": [1, "2", true] } } });
        let expected = Reading::Literal(json!({ "name": "t", "description": "a \"b\" #1", "inputSchema": read_as }));
        assert_eq!(
            tool(&format!(
                "description = 'a \"b\"' & \" ##1\"; VARIABLES[\"inputschema\"] = {schema}; cache = structNew();"
            )),
            expected
        );

        let tags = format!(
            "<cfcomponent extends=\"org.lucee.extension.mcp.tools.Tool\">\r\n<!--- <cfset name = f()> --->\r\n\
             <cfset variables.name = \"t\"><cfset description = 'a \"b\" ##1'><cfset inputSchema = {schema}></cfcomponent>"
        );
        assert_eq!(read(&tags), expected);
    }

    #[test]
    fn whatever_may_change_the_declaration_is_left_to_the_engine() {
        for body in [
            "variables.description = \"Today is #now()#\";",
            "variables.name &= \"2\";",
            "if (x) variables.name = \"u\";",
            "variables.inputSchema = {}; variables.inputSchema.required = [\"a\"];",
            "variables.inputSchema = {\"#key#\": 1};",
            "declare();",
            "include \"schema.cfm\";",
            "function init() { variables.name = \"u\"; }",
            "function getName() { return \"u\"; }",
        ] {
            assert_eq!(tool(body), Reading::Computed { has_own_base: false }, "{body}");
        }
        assert_eq!(read("component extends=\"Base\" {}"), Reading::Computed { has_own_base: true });
    }

    #[test]
    fn helpers_and_abstract_bases_are_no_tools() {
        for text in ["component { function f() {} }", "abstract component extends=\"Tool\" {}", ""] {
            assert_eq!(read(text), Reading::NoTool, "{text}");
        }
    }
}
