//! From an address to the target of a request.

use engine::http;
use url::{Position, Url};

use crate::{Error, Result};

/// The path and query of `url`, which may be a whole address as a browser shows it for a local server.
pub fn target(url: &str) -> Result<String> {
    target_from("/", url).ok_or_else(|| {
        Error::bad_input(format!("`{url}` is not an address in this app."), "Give a path, such as /posts.")
    })
}

/// The same for a link on the page at `base`. `None` for one that leads out of the app.
pub fn target_from(base: &str, link: &str) -> Option<String> {
    let whole = Url::parse(&format!("http://localhost{base}")).ok()?.join(link).ok()?;
    let is_here = whole.scheme().starts_with("http") && http::is_local(&whole);
    is_here.then(|| whole[Position::BeforePath..Position::AfterQuery].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_path_and_query_of_a_local_address_count() {
        for url in ["/a b?q=é#top", "a b?q=é", "http://localhost:1/a%20b?q=é", "http://[::1]/x/../a b?q=é"] {
            assert_eq!(target(url).unwrap(), "/a%20b?q=%C3%A9");
        }
        for url in ["https://example.com/posts", "//example.com/posts", "file:///posts", "localhost:1/posts"] {
            assert!(target(url).is_err(), "{url}");
        }
    }
}
