//! Downloads, and the way out when one fails.

use engine::download::RateLimited;
pub use engine::download::download;

pub fn way_out(error: &ureq::Error) -> &'static str {
    match error {
        ureq::Error::Other(cause) if cause.is::<RateLimited>() => "Wait for the limit to end, and try again.",
        ureq::Error::StatusCode(_) => "The server answered, so the network is in order. Try again later.",
        _ if error.to_string().contains("certificate") => {
            "If a proxy or your company signs the certificate, add that authority to the system's certificates."
        }
        _ => "Check the network, and HTTPS_PROXY if you need a proxy. Then try again.",
    }
}
