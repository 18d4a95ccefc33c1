//! The places where a visitor's text does harm. Wheels' own clauses, such as `where`, are found by their rules.

use syntax::{Call, Kind, Node, Role, is_one_of};

use crate::{
    Analysis, Callee,
    hazard::{Hazard, Hazard::*},
};

#[derive(Debug, Clone, Copy)]
pub struct Sink<'a> {
    pub value: Node<'a>,
    /// The call, the tag, or the `#…#` that takes it.
    pub taker: Node<'a>,
}

/// Functions, with the name and the position of an argument.
#[rustfmt::skip]
const ARGUMENTS: &[(Hazard, &[&str], &str, usize)] = &[
    (Sql, &["queryExecute", "setSql"], "sql", 0),
    (Markup, &["writeOutput", "echo"], "string", 0),
    (Markup, &["renderText"], "text", 0),
    (Redirect, &["location"], "url", 0),
    (Redirect, &["redirectTo"], "url", usize::MAX),
    (
        Path,
        &[
            "fileRead", "fileReadBinary", "fileOpen", "fileWrite", "fileAppend", "fileDelete", "fileCopy", "fileMove",
            "directoryList", "directoryCreate", "directoryDelete", "directoryCopy", "directoryRename", "imageRead",
        ],
        "path",
        0,
    ),
    (Path, &["fileRead", "fileReadBinary", "fileWrite", "fileAppend", "fileDelete"], "file", usize::MAX),
    (Path, &["fileCopy", "fileMove"], "source", usize::MAX),
    (Path, &["fileCopy", "fileMove", "directoryCopy"], "destination", 1),
    (Path, &["fileUpload", "fileUploadAll"], "destination", 0),
    (Path, &["sendFile"], "file", 0),
    (Path, &["sendFile"], "directory", usize::MAX),
];

/// Tags, with the names of attributes.
const ATTRIBUTES: &[(Hazard, &[&str], &[&str])] = &[
    (Sql, &["query"], &["sql"]),
    (Redirect, &["location"], &["url"]),
    (Path, &["file", "content", "zip"], &["file", "source", "destination"]),
    (Path, &["directory"], &["directory", "newDirectory"]),
    (Path, &["include", "module"], &["template"]),
];

/// What is printed inside these tags does not go to the page as it is.
const CAPTURING_TAGS: &[&str] = &["query", "savecontent", "mail", "xml", "silent"];

impl<'a> Analysis<'a> {
    pub fn sinks(&self, hazard: Hazard) -> Vec<Sink<'a>> {
        let mut sinks = Vec::new();
        for &(_, names, argument, position) in ARGUMENTS.iter().filter(|(own, ..)| *own == hazard) {
            for call in self.source.calls().filter(|call| is_one_of(call.name(), names) && self.is_standard(*call)) {
                sinks.extend(call.argument(argument, position).map(|value| Sink { value, taker: call.node() }));
            }
        }
        for &(_, names, attributes) in ATTRIBUTES.iter().filter(|(own, ..)| *own == hazard) {
            for taker in self.source.nodes_of(Kind::Tag).filter(|tag| is_one_of(tag.name(), names)) {
                sinks.extend(
                    attributes.iter().filter_map(|name| taker.attribute(name)).map(|value| Sink { value, taker }),
                );
            }
        }
        match hazard {
            Sql => self.add_query_bodies(&mut sinks),
            Markup => {
                sinks.extend(self.source.nodes_of(Kind::Output).filter_map(printed));
                sinks.retain(|sink| sink.taker.is_named("renderText") || !sink.taker.ancestors().any(captures));
            }
            Redirect | Path | Choice => {}
        }
        sinks
    }

    /// Whether the call is of CFML's or Wheels' function of that name. Only a query object has `setSql`.
    fn is_standard(&self, call: Call) -> bool {
        (call.is_on_self() || call.is_named("setSql")) && !matches!(self.callee(call), Callee::App(_))
    }

    fn add_query_bodies(&self, sinks: &mut Vec<Sink<'a>>) {
        for taker in self.source.nodes_of(Kind::Tag).filter(|tag| tag.is_named("query")) {
            for node in taker.child(Role::Body).into_iter().flat_map(Node::descendants) {
                let echo = node.as_call().filter(|call| is_one_of(call.name(), &["writeOutput", "echo"]));
                let value = echo.and_then(|call| call.positional(0)).or_else(|| Some(printed(node)?.value));
                sinks.extend(value.map(|value| Sink { value, taker }));
            }
        }
        for taker in self.source.nodes_of(Kind::New).filter(|new| new.is_named("query")) {
            sinks.extend(taker.arguments().find(|it| it.is("sql")).map(|sql| Sink { value: sql.value(), taker }));
        }
    }
}

/// A `#…#` in page text, and not in a string.
fn printed(output: Node<'_>) -> Option<Sink<'_>> {
    let is_in_text = output.kind() == Kind::Output && output.parent()?.kind() != Kind::String;
    Some(Sink { value: output.child(Role::Value).filter(|_| is_in_text)?, taker: output })
}

fn captures(outer: Node) -> bool {
    outer.kind() == Kind::Tag && (is_one_of(outer.name(), CAPTURING_TAGS) || outer.attribute("encodefor").is_some())
}
