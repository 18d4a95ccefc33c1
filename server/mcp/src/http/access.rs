//! Who may reach the HTTP server.

use std::net::SocketAddr;

use commands::Error;
use hyper::{
    HeaderMap, StatusCode, Uri,
    header::{AUTHORIZATION, HOST, HeaderValue, ORIGIN},
};
use subtle::ConstantTimeEq;

use crate::adapter::ErrorResponse;

const TOKEN_VARIABLE: &str = "WHEELS_LSP_TOKEN";
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub struct Access {
    /// In lower case, without ports.
    hosts: Vec<String>,
    token: Option<String>,
}

impl Access {
    /// Refuses a set-up in which others could reach the server by accident.
    pub fn new(address: SocketAddr, allowed_hosts: &[String], has_drop_ins: bool) -> Result<Self, Error> {
        if !address.ip().is_loopback() && allowed_hosts.is_empty() {
            let hint = "Name the host that clients will use with --allow-host, or serve 127.0.0.1.";
            return Err(Error::bad_input(format!("Other machines could reach {address}."), hint));
        }
        let token =
            std::env::var(TOKEN_VARIABLE).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        // Loopback is no protection: other users, a proxy and any page in a browser can reach it.
        if has_drop_ins && token.is_none() {
            let hint = format!("Set {TOKEN_VARIABLE} to a long random text, which clients send as a bearer token.");
            return Err(Error::bad_input(
                "Drop-in tools are on, and without a token anyone who reached this server could run them.",
                hint,
            ));
        }
        let mut hosts = Vec::from(LOOPBACK_HOSTS.map(String::from));
        hosts.extend(host_of(&address.to_string()).filter(|_| address.ip().is_loopback()));
        for name in allowed_hosts {
            hosts.push(host_of(name).filter(|host| !host.contains('*')).ok_or_else(|| {
                Error::bad_input(format!("`{name}` is not a host's name."), "Give one such as docs.example.com.")
            })?);
        }
        Ok(Self { hosts, token })
    }

    /// `Host` stops DNS rebinding, and `Origin` stops other sites' pages.
    pub fn check(&self, headers: &HeaderMap) -> Result<(), ErrorResponse> {
        let is_ours =
            |value: &HeaderValue| value.to_str().ok().and_then(host_of).is_some_and(|host| self.hosts.contains(&host));
        if !headers.contains_key(HOST) || !headers.get_all(HOST).iter().all(is_ours) {
            return Err(ErrorResponse::with_status(
                StatusCode::FORBIDDEN,
                "this Host is not allowed; the server's --allow-host names those that are",
            ));
        }
        if !headers.get_all(ORIGIN).iter().all(is_ours) {
            return Err(ErrorResponse::with_status(StatusCode::FORBIDDEN, "this Origin is not allowed"));
        }
        let Some(token) = &self.token else { return Ok(()) };
        let sent = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        match sent {
            Some((scheme, sent))
                if scheme.eq_ignore_ascii_case("Bearer") && sent.as_bytes().ct_eq(token.as_bytes()).into() =>
            {
                Ok(())
            }
            _ => Err(ErrorResponse::with_status(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong")),
        }
    }
}

/// Of `host`, `host:port` or a URL.
fn host_of(text: &str) -> Option<String> {
    Some(text.parse::<Uri>().ok()?.host()?.to_lowercase())
}
