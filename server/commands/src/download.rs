//! Fetches a file over HTTP or HTTPS.

use std::{sync::Arc, time::Duration};

use ureq::{Agent, tls::TlsConfig};

const MAX_BYTES: u64 = 200 << 20;

pub fn download(url: &str) -> Result<Vec<u8>, ureq::Error> {
    #[expect(deprecated, reason = "the default provider is a large C build, which every `cargo install` would pay for")]
    let crypto = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(crypto));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_global(Some(Duration::from_secs(600)));
    config.build().new_agent().get(url).call()?.body_mut().with_config().limit(MAX_BYTES).read_to_vec()
}
