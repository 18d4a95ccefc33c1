//! Fetches a file over HTTP or HTTPS, with the platform's certificates and proxy.

use std::{sync::Arc, time::Duration};

use jiff::{Timestamp, tz::TimeZone};
use ureq::{
    Agent, Body,
    http::Response,
    tls::{RootCerts, TlsConfig},
};

const MAX_BYTES: u64 = 200 << 20;

/// What [`ureq::Error::Other`] holds when the server has had too many requests.
#[derive(Debug, thiserror::Error)]
#[error("the server's rate limit for this address is used up{}", .until.as_ref().map_or(String::new(), |time| format!(" until {time}")))]
pub struct RateLimited {
    /// The local time of day.
    until: Option<String>,
}

pub fn download(url: &str) -> Result<Vec<u8>, ureq::Error> {
    #[expect(deprecated, reason = "the default provider is a large C build, which every `cargo install` would pay for")]
    let crypto = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(crypto));
    let config = Agent::config_builder()
        .tls_config(tls.root_certs(RootCerts::PlatformVerifier).build())
        .http_status_as_error(false)
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_global(Some(Duration::from_secs(600)));
    let mut response = config.build().new_agent().get(url).call()?;
    if let Some(limit) = rate_limit(&response) {
        return Err(ureq::Error::Other(limit.into()));
    }
    if !response.status().is_success() {
        return Err(ureq::Error::StatusCode(response.status().as_u16()));
    }
    response.body_mut().with_config().limit(MAX_BYTES).read_to_vec()
}

/// GitHub says so with 403 as well as 429.
fn rate_limit(response: &Response<Body>) -> Option<RateLimited> {
    let number = |name: &str| response.headers().get(name)?.to_str().ok()?.parse::<i64>().ok();
    let (is_used_up, seconds_to_wait) = (number("x-ratelimit-remaining") == Some(0), number("retry-after"));
    let status = response.status().as_u16();
    let is_limited = status == 429 || (status == 403 && (is_used_up || seconds_to_wait.is_some()));
    let end = seconds_to_wait.map(|seconds| Timestamp::now().as_second().saturating_add(seconds));
    let end = end.or(number("x-ratelimit-reset")).and_then(|second| Timestamp::from_second(second).ok());
    let until = end.map(|end| end.to_zoned_datetime(TimeZone::system()).strftime("%H:%M").to_string());
    is_limited.then_some(RateLimited { until })
}
