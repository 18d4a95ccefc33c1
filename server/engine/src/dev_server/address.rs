//! Where the app's files say that its dev server is. No port is ever guessed, and no host but this machine is used.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream},
    path::Path,
    time::Duration,
};

use serde_json::Value;
use socket2::{Domain, Socket, Type};
use url::{Host, Url};

use crate::{
    Error, Monitor, ServerError,
    datasources::{Variables, file_named, member, read_json},
    http::{self, Request, Response},
};

/// Wins over the app's files. `none` says that there is no dev server.
pub const URL_VARIABLE: &str = "WHEELS_LSP_SERVER_URL";
const CONNECT_LIMIT: Duration = Duration::from_secs(1);

/// What the app's own settings, or the user, say about its server.
#[derive(Default)]
pub struct ServerOptions {
    pub url: Option<String>,
    pub subpath: Option<String>,
    /// By default, the one in `.env` or the environment.
    pub password: Option<String>,
}

const PORT_KEYS: [(&str, &str); 3] =
    [("lucee.json", "port"), ("server.json", "web.http.port"), ("server.json", "web.bindings.http.listen")];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address {
    socket: SocketAddr,
    /// Empty, or `/shop`.
    subpath: String,
}

impl Address {
    /// In the order to try them.
    pub fn all(root: &Path, options: &ServerOptions) -> Result<Vec<Self>, Error> {
        match std::env::var(URL_VARIABLE).ok().filter(|url| !url.is_empty()) {
            Some(url) if url == "none" => Ok(Vec::new()),
            url => Self::configured(root, url.as_deref().or(options.url.as_deref()), options.subpath.as_deref()),
        }
    }

    fn configured(root: &Path, url: Option<&str>, subpath: Option<&str>) -> Result<Vec<Self>, Error> {
        // The process's own PORT belongs to whatever started it.
        let variables = Variables::read(root, std::iter::empty());
        let everything = Variables::of(root);
        let subpath = subpath.or(everything.get("WHEELS_SUBPATH")).unwrap_or_default();
        if let Some(url) = url {
            return Ok(vec![Self::parse(url, subpath)?]);
        }
        let mut ports = Vec::new();
        for (file, keys) in PORT_KEYS {
            let Some(path) = file_named(root, file) else { continue };
            let json = read_json(&path)?;
            let value = keys.split('.').try_fold(&json, member);
            let text = value.map(|value| value.as_str().map_or_else(|| Value::to_string(value), String::from));
            ports.extend(text.and_then(|text| everything.expand(&text).ok()));
        }
        ports.extend(variables.get("PORT").map(String::from));
        let mut addresses = Vec::new();
        // CommandBox takes `host:port` too, and 0 for a port of its own choice.
        let number = |port: &str| port.rsplit(':').next()?.trim_end_matches(".0").parse::<u16>().ok();
        // A comment may follow it in `.env`.
        for port in ports.iter().filter_map(|port| number(port.split_whitespace().next()?)) {
            let address = Self::parse(&format!("http://127.0.0.1:{port}"), subpath)?;
            if port > 0 && !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        Ok(addresses)
    }

    /// `subpath` counts if `url` has no path.
    fn parse(url: &str, subpath: &str) -> Result<Self, ServerError> {
        let mut url = Url::parse(url).map_err(|_| ServerError::BadAddress)?;
        if url.scheme() != "http" || !http::is_local(&url) {
            return Err(ServerError::BadAddress);
        }
        if url.path() == "/" {
            url.set_path(subpath);
        }
        // A name is never looked up, so the server that gave the proof is the one that gets the password.
        let host: IpAddr = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            _ => Ipv4Addr::LOCALHOST.into(),
        };
        let port = url.port_or_known_default().ok_or(ServerError::BadAddress)?;
        Ok(Self { socket: (host, port).into(), subpath: url.path().trim_end_matches('/').into() })
    }

    pub(super) fn is_listening(&self) -> bool {
        TcpStream::connect_timeout(&self.socket, CONNECT_LIMIT).is_ok()
    }

    /// Whether any program holds the port. It connects to nothing, so it suits a look that nobody asked for.
    pub fn is_taken(&self) -> bool {
        // Only a socket that listens takes connections, and this one never does.
        let binds = |host: IpAddr| {
            let address = SocketAddr::new(host, self.socket.port());
            Socket::new(Domain::for_address(address), Type::STREAM, None)
                .and_then(|socket| socket.bind(&address.into()))
        };
        binds(self.socket.ip()).and_then(|()| binds(Ipv4Addr::UNSPECIFIED.into())).is_err()
    }

    /// `target` without the subpath, if it begins with it.
    pub(super) fn inside<'a>(&self, target: &'a str) -> &'a str {
        target.strip_prefix(&self.subpath).filter(|rest| rest.starts_with('/')).unwrap_or(target)
    }

    pub(super) fn send(&self, request: Request, monitor: Monitor) -> Result<Response, Error> {
        Request { target: format!("{}{}", self.subpath, request.target), ..request }.send(self.socket, monitor)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "http://{}{}", self.socket, self.subpath)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(files: &[(&str, &str)], url: Option<&str>, subpath: Option<&str>) -> String {
        let root = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(root.path().join(name), text).unwrap());
        match Address::configured(root.path(), url, subpath) {
            Ok(all) => all.iter().map(Address::to_string).collect::<Vec<_>>().join(" "),
            Err(error) => format!("{error:?}"),
        }
    }

    #[test]
    fn ports_come_from_the_apps_files_alone() {
        let odd = [("lucee.json", r#"{"port": 41001.0}"#), (".env", "A=1\rPORT=41002 # see: docs\r")];
        assert_eq!(
            found(&odd, None, None),
            found(&[("lucee.json", r#"{"port": 41001}"#), (".env", "PORT=41002")], None, None)
        );
        assert_eq!(found(&[(".env", "DB_PORT=5432\n# PORT=1\n"), ("lucee.json", "{}")], None, None), "");
        let files = [
            ("lucee.json", "\u{feff}{\"port\": 41001, \"host\": \"example.com\"} // local"),
            (
                "Server.json",
                r#"{"web": {"HTTP": {"port": "${PORT:1}"}, "bindings": {"HTTP": {"listen": "example.com:0"}}}}"#,
            ),
            (".env", "PORT=\"41002\"\r\nWHEELS_SUBPATH=shop/\r\n"),
        ];
        assert_eq!(found(&files, None, None), "http://127.0.0.1:41001/shop http://127.0.0.1:41002/shop");
        assert_eq!(found(&files, Some("http://localhost:41003/a b/"), None), "http://127.0.0.1:41003/a%20b");
    }

    #[test]
    fn a_project_cannot_name_another_machine() {
        for url in ["http://example.com", "http://localhost@example.com", "http://10.0.0.1", "https://localhost", "x"] {
            assert_eq!(found(&[], Some(url), None), "DevServer(BadAddress)", "{url}");
        }
        let sly = found(&[("lucee.json", r#"{"port": 41001}"#)], None, Some("@example.com/?a#"));
        assert_eq!(sly, "http://127.0.0.1:41001/@example.com/%3Fa%23");
    }
}
