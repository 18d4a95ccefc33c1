//! The blocks of the mapper chain that have middleware, which a new route under their path must join.

use syntax::{Call, File, Kind, Node};

const BLOCKS: &[&str] =
    &["scope", "namespace", "package", "controller", "group", "api", "version", "constraints", "member", "collection"];

/// A block, with what it and the blocks around it put before a route's own path, name and controller.
#[derive(Clone)]
pub struct Scope<'a> {
    pub opener: Call<'a>,
    pub path: Vec<String>,
    pub name: String,
    pub package: Vec<String>,
    has_middleware: bool,
}

/// The innermost block with middleware whose path starts `path`.
pub fn guarding<'a>(file: &'a File, path: &[String]) -> Option<Scope<'a>> {
    let mut scopes = Vec::new();
    for mapper in file.calls().filter(|call| call.is_named("mapper") && call.is_on_self() && !call.is_conditional()) {
        collect(mapper, None, &mut scopes);
    }
    scopes.retain(|scope| scope.has_middleware && !scope.path.is_empty() && path.starts_with(&scope.path));
    scopes.into_iter().rev().max_by_key(|scope| scope.path.len())
}

/// The first call of each chain in the block's `callback`.
pub fn chains_in_callback(opener: Call<'_>) -> Vec<Call<'_>> {
    let Some(callback) = opener.named("callback") else { return Vec::new() };
    let is_own = |call: &Call| {
        let function = call.node().ancestors().find(|node| node.as_function().is_some());
        call.receiver().is_some_and(|receiver| receiver.kind() == Kind::Identifier)
            && function.is_some_and(|function| function.span() == callback.span())
    };
    callback.descendants().filter_map(Node::as_call).filter(is_own).collect()
}

pub fn segments(path: &str) -> Vec<String> {
    path.split('/').filter(|segment| !segment.is_empty()).map(str::to_lowercase).collect()
}

fn collect<'a>(first: Call<'a>, outer: Option<&Scope<'a>>, scopes: &mut Vec<Scope<'a>>) {
    // `None` stands for a block that gives its routes more than prefixes, such as a resource.
    let mut open: Vec<Option<Scope>> = Vec::new();
    for call in std::iter::successors(Some(first), |call| call.next_in_chain()) {
        if call.is_named("end") {
            open.pop();
        } else if opens_block(call) || call.named("callback").is_some() {
            let scope = match open.last() {
                Some(around) => around.as_ref().and_then(|around| Scope::of(call, Some(around))),
                None => Scope::of(call, outer),
            };
            if let Some(scope) = &scope {
                scopes.push(scope.clone());
                chains_in_callback(call).into_iter().for_each(|chain| collect(chain, Some(scope), scopes));
            }
            if opens_block(call) {
                open.push(scope);
            }
        }
    }
}

impl<'a> Scope<'a> {
    fn of(opener: Call<'a>, outer: Option<&Self>) -> Option<Self> {
        let text = |argument: Option<Node>, default: &str| match argument {
            Some(argument) => argument.constant().map(|text| text.to_string()),
            None => Some(default.to_owned()),
        };
        let (name, path, package) = match opener.name().to_lowercase().as_str() {
            "scope" | "group" if opener.named("controller").is_none() => (
                text(opener.argument("name", 0), "")?,
                text(opener.argument("path", 1), "")?,
                text(opener.named("package"), "")?,
            ),
            "namespace" => {
                let name = text(opener.argument("name", 0), "")?;
                let path = text(opener.named("path"), &project::inflect::hyphenize(&name))?;
                (name.clone(), path, text(opener.named("package"), &name)?)
            }
            "api" => {
                (text(opener.argument("name", 1), "api")?, text(opener.argument("path", 0), "api")?, String::new())
            }
            "version" => {
                let version = format!("v{}", opener.argument("number", 0)?.text().trim_matches(['"', '\'']));
                (text(opener.named("name"), &version)?, text(opener.named("path"), &version)?, String::new())
            }
            _ => return None,
        };
        let empty = Self { opener, path: Vec::new(), name: String::new(), package: Vec::new(), has_middleware: false };
        let mut scope = Self { opener, ..outer.cloned().unwrap_or(empty) };
        scope.path.extend(segments(&path));
        scope.name += &name.to_lowercase();
        scope.package.extend(segments(&package.replace('.', "/")));
        scope.has_middleware |= opener.named("middleware").is_some();
        Some(scope)
    }
}

pub fn opens_block(call: Call) -> bool {
    let is_resource = call.is_named("resources") || call.is_named("resource");
    let is_nested = is_resource && call.argument("nested", 1).and_then(Node::boolean) == Some(true);
    (is_nested || BLOCKS.iter().any(|block| call.is_named(block))) && call.named("callback").is_none()
}
