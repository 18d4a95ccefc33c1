//! Why a database gave no connection.

use serde::Deserialize;

use crate::DatabaseName;

#[derive(Debug, Deserialize)]
pub struct Unreached {
    /// Of its datasource.
    pub name: String,
    pub database: DatabaseName,
    pub fault: ConnectionFault,
    /// In its driver's words.
    pub cause: String,
    #[serde(skip)]
    pub container: Option<Container>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConnectionFault {
    /// The server has no database of that name.
    Missing,
    UnknownHost,
    NoAnswer,
    Login,
    /// The login is good, but has no rights to that database. MySQL does not say whether it exists.
    Forbidden,
    Certificate,
    Other,
}

/// The service of a Compose file that a database's address leads to.
#[derive(Debug)]
pub struct Container {
    pub file: &'static str,
    pub service: String,
    /// Whether the address is one that only other containers know.
    pub is_inside: bool,
    /// The port by which this machine reaches it.
    pub published: Option<u16>,
}

impl std::fmt::Display for Unreached {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { name, database, cause, .. } = self;
        write!(f, "The {database}, of the datasource `{name}`, ")?;
        match (self.fault, &self.container) {
            (_, Some(Container { file, service, is_inside: true, .. })) => write!(
                f,
                "cannot be reached: that host is the service `{service}` of {file}, and has this name only inside \
                 Docker Compose's network."
            ),
            // SQL Server gives a login without rights the same answer.
            (ConnectionFault::Missing, _) if database.kind == "SQL Server" => {
                f.write_str("does not exist, or its login may not open it.")
            }
            (ConnectionFault::Missing, _) => f.write_str("does not exist."),
            (ConnectionFault::UnknownHost, _) => f.write_str("cannot be reached: this machine knows no such host."),
            (ConnectionFault::NoAnswer, _) => {
                write!(f, "cannot be reached: nothing answers there. {}", cause.lines().next().unwrap_or_default())
            }
            (ConnectionFault::Login | ConnectionFault::Forbidden, _) => write!(f, "refuses the login: {cause}"),
            (ConnectionFault::Certificate | ConnectionFault::Other, _) => write!(f, "cannot be reached: {cause}"),
        }
    }
}
