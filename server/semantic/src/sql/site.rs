//! The places that run SQL, and their options.

use syntax::{File, Kind, Node};
use wheels::Snapshot;

/// A call of `queryExecute`, or a `query` tag.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub node: Node<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Datasource {
    /// The one that the schema describes.
    Own,
    Unknown,
    /// Another database, or none: a query of queries.
    Other,
}

impl<'a> Site<'a> {
    pub fn all_in(file: &'a File) -> impl Iterator<Item = Self> {
        file.nodes_of(Kind::Call).chain(file.nodes_of(Kind::Tag)).filter_map(Self::at)
    }

    pub fn at(node: Node<'a>) -> Option<Self> {
        let runs_sql = match node.as_call() {
            Some(call) => call.is_named("queryExecute") && call.receiver().is_none(),
            None => node.kind() == Kind::Tag && node.is_named("query"),
        };
        runs_sql.then_some(Self { node })
    }

    /// The argument or the attribute with the SQL. A tag more often has it in its body.
    pub fn sql(self) -> Option<Node<'a>> {
        self.node.as_call().map_or_else(|| self.node.attribute("sql"), |call| call.argument("sql", 0))
    }

    pub fn option(self, name: &str) -> Option<Node<'a>> {
        self.node.as_call().map_or_else(|| self.node.attribute(name), |call| call.argument("options", 2)?.entry(name))
    }

    pub fn has_hidden_options(self) -> bool {
        match self.node.as_call() {
            Some(call) => {
                call.has_hidden_arguments() || call.argument("options", 2).is_some_and(|it| it.kind() != Kind::Struct)
            }
            None => self.node.attribute("attributeCollection").is_some(),
        }
    }

    pub fn datasource(self, snapshot: &Snapshot) -> Datasource {
        if self.option("dbtype").is_some() {
            return Datasource::Other;
        }
        let Some(given) = self.option("datasource").map(Node::unquoted) else {
            return if self.has_hidden_options() { Datasource::Unknown } else { Datasource::Own };
        };
        match (given.constant(), snapshot.config().settings.text("dataSourceName")) {
            (Some(name), Some(own)) if name.eq_ignore_ascii_case(own) => Datasource::Own,
            (Some(_), Some(_)) => Datasource::Other,
            _ if reads_the_setting(given) => Datasource::Own,
            _ => Datasource::Unknown,
        }
    }
}

/// As in `get("dataSourceName")` and `application.wheels.dataSourceName`.
fn reads_the_setting(value: Node) -> bool {
    let asked = value.as_call().filter(|call| call.is_named("get")).and_then(|call| call.argument("name", 0));
    let is_asked = asked.and_then(Node::constant).is_some_and(|name| name.eq_ignore_ascii_case("dataSourceName"));
    is_asked
        || value.path().is_some_and(|path| path.join(".").eq_ignore_ascii_case("application.wheels.dataSourceName"))
}
