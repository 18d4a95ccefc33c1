//! The next step when a database gives no connection.

use engine::{ConnectionFault, Container, Unreached};
use wheels::Options;

use super::settings::HOSTS_VARIABLE;

pub fn next_step(down: &Unreached) -> String {
    let name = &down.name;
    let (host, port) = down.database.host_and_port().unwrap_or_default();
    let name_port = |published: u16| {
        let (inside, outside) = (format!("{host}:{port}"), format!("localhost:{published}"));
        format!(
            "add `hosts = {{ \"{inside}\" = \"{outside}\" }}` at the top of {}, or set {HOSTS_VARIABLE}={inside}={outside}.",
            Options::FILE
        )
    };
    match (down.fault, &down.container) {
        (_, Some(Container { service, is_inside: false, .. })) => {
            format!("Start it with `docker compose up -d {service}`, and try again.")
        }
        (_, Some(Container { published: Some(published), .. })) => {
            format!("It is published on port {published}. To use that, {}", name_port(*published))
        }
        (_, Some(Container { service, .. })) => {
            format!("Publish its port, with `ports: [\"{port}:{port}\"]` under `{service}`. Then {}", name_port(port))
        }
        (ConnectionFault::Missing, _) => "Run `wheels-lsp db create`.".into(),
        (ConnectionFault::UnknownHost, _) => {
            format!(
                "Correct the host of `{name}`. If it is the name of a container whose port is published, {}",
                name_port(port)
            )
        }
        (ConnectionFault::NoAnswer, _) => format!("Start the database, or correct the host and port of `{name}`."),
        (ConnectionFault::Login, _) => format!("Correct the user name and password of `{name}`, or grant it access."),
        (ConnectionFault::Forbidden, _) => format!(
            "Have an administrator grant that login all rights to `{}`. Then run `wheels-lsp db create`.",
            down.database.name
        ),
        (ConnectionFault::Certificate, _) => {
            "Java does not trust the database's certificate. Add its authority to Java's trust store.".into()
        }
        // H2 lets one process at a time open a file.
        (ConnectionFault::Other, _) if down.cause.contains("Database may be already in use") => {
            "Stop the server that has the file open, or run this there with --backend=server.".into()
        }
        (ConnectionFault::Other, _) if down.database.host.is_none() => {
            format!("Check that file and its permissions, and the settings of `{name}`.")
        }
        (ConnectionFault::Other, _) => {
            format!("Check that the database is running and exists, and the address and login of `{name}`.")
        }
    }
}
