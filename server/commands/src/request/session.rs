//! A visitor's cookies and `session` scope, which last from one command to the next under a name.

use std::{collections::BTreeMap, fs, io::Write, path::PathBuf};

use cookie::{Cookie, time::OffsetDateTime};
use engine::{
    http::{Request, Response},
    jobs::browse::SessionScope,
};
use project::App;
use serde::{Deserialize, Serialize};

use crate::{Code, Error, Result, app_home};

const LONGEST_NAME: usize = 64;
/// By these, an engine knows a session that it has in memory.
const ID_COOKIES: &[&str] = &["cfid", "cftoken", "jsessionid"];

#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    cookies: BTreeMap<String, String>,
    /// `None` until the app has started a session.
    pub scope: Option<SessionScope>,
}

impl Session {
    /// `None` if there is none of that name yet.
    pub fn load(app: &App, name: &str) -> Result<Option<Self>> {
        let path = path_of(app, name)?;
        let Ok(bytes) = fs::read(&path) else { return Ok(None) };
        serde_json::from_slice(&bytes).map(Some).map_err(|error| {
            let hint = format!("Delete {}, and sign in again.", path.display());
            Error::new(Code::Failed, format!("The session `{name}` cannot be read: {error}."), hint)
        })
    }

    pub fn save(&self, app: &App, name: &str) -> Result<()> {
        let path = path_of(app, name)?;
        let write = || -> std::io::Result<()> {
            let folder = path.parent().unwrap_or(&path);
            project::home::create_private(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(self)?)?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| {
            let message = format!("The session `{name}` cannot be saved to {}: {error}.", path.display());
            Error::new(Code::Failed, message, "Check the permissions and the free space there.")
        })
    }

    /// So that the engine starts a session for each request.
    pub fn forget_id(&mut self) {
        self.cookies.retain(|name, _| !syntax::is_one_of(name, ID_COOKIES));
    }

    /// A cookie that the request names itself wins.
    pub fn add_cookies(&self, request: &mut Request) {
        let mut cookies = self.cookies.clone();
        let own = Cookie::split_parse(request.header("Cookie").unwrap_or_default()).flatten();
        cookies.extend(own.map(|cookie| (cookie.name().into(), cookie.value().into())));
        if !cookies.is_empty() {
            let pairs: Vec<_> = cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
            request.set_header("Cookie", pairs.join("; "));
        }
    }

    pub fn take_cookies(&mut self, response: &Response) {
        let headers = response.headers.iter().filter(|(name, _)| name == "set-cookie");
        // Lucee writes `UTC` where HTTP has `GMT`.
        for cookie in headers.filter_map(|(_, value)| Cookie::parse(value.replace(" UTC", " GMT")).ok()) {
            let has_expired = match cookie.max_age() {
                Some(age) => !age.is_positive(),
                None => cookie.expires_datetime().is_some_and(|end| end <= OffsetDateTime::now_utc()),
            };
            self.cookies.retain(|name, _| !name.eq_ignore_ascii_case(cookie.name()));
            if !has_expired {
                self.cookies.insert(cookie.name().into(), cookie.value().into());
            }
        }
    }
}

fn path_of(app: &App, name: &str) -> Result<PathBuf> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.@+".contains(letter);
    if name.len() > LONGEST_NAME || !name.chars().all(is_allowed) {
        let hint = format!("Use up to {LONGEST_NAME} letters, digits and signs of `-_.@+`, as in `admin`.");
        return Err(Error::bad_input(format!("`{name}` cannot name a session."), hint));
    }
    // The prefix keeps clear of the names that Windows reserves.
    Ok(app_home(app.root())?.join("sessions").join(format!("session-{}.json", name.to_lowercase())))
}

#[test]
fn a_cookie_lasts_until_the_app_ends_it() {
    let mut session = Session::default();
    for cookie in ["a=1;Path=/", "b=2", "c=3", "A=4", "b=;Expires=Thu, 01-Jan-1970 00:00:00 UTC", "c=; Max-Age=0"] {
        session.take_cookies(&Response {
            status: 200,
            headers: vec![("set-cookie".into(), cookie.into())],
            body: vec![],
        });
    }
    let mut request = Request::get("/");
    request.set_header("cookie", "own=5");
    session.add_cookies(&mut request);
    assert_eq!(request.header("Cookie"), Some("A=4; own=5"));
}
