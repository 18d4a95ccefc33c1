//! Where each of the app's files belongs in the layout of Wheels 4.

use std::collections::HashSet;

use project::{Layout, has_extension};
use regex_lite::Regex;
use rules::steps::{V2, V3};
use syntax::is_one_of;
use wheels::Snapshot;

use super::review::Review;
use crate::journey::Journey;

const CODE: &[&str] = &["controllers", "events", "global", "migrator", "models", "views"];
/// What Wheels' own rewrite rules serve as files.
#[rustfmt::skip]
const SERVED: &[&str] = &[
    "files", "images", "javascripts", "miscellaneous", "stylesheets", ".well-known", "favicon.ico", "robots.txt",
    "sitemap.xml", "crossdomain.xml", "humans.txt",
];
/// A web server reads these in its web root.
pub const REWRITE_RULES: &[&str] = &[".htaccess", "web.config", "urlrewrite.xml", "IsapiRewrite4.ini"];
/// What the new layout, the engine or a package manager expects at the top.
#[rustfmt::skip]
const STAYING: &[&str] = &[
    "app", "config", "db", "plugins", "public", "tests", "vendor", "wheels", "CFIDE", "WEB-INF", "node_modules", "testbox",
];
/// The start-up files of Wheels 1 and 2, which are replaced.
pub const START_UP: &[&str] = &["Application.cfc", "index.cfm", "rewrite.cfm", "root.cfm"];
const PAGE_EXTENSIONS: &[&str] = &["cfm", "cfc", "htm", "html", "ico", "webmanifest"];
const ENTRY_PAGES: &[&str] = &["Application.cfc", "Application.cfm", "index.cfm", "index.html"];
const SERVER_DATA_EXTENSIONS: &[&str] =
    &["sql", "db", "sqlite", "mdb", "bak", "log", "ini", "properties", "key", "pem", "jks", "jar"];
const ASSET_EXTENSIONS: &[&str] = &["css", "js", "png", "jpg", "gif", "svg"];

/// Pairs of an old and a new path. One for a file or folder inside another comes before the other's.
#[derive(Default)]
pub struct Moves {
    planned: Vec<(String, String)>,
    /// Those that were made by hand. The code may still name their old paths.
    done: Vec<(String, String)>,
}

impl Moves {
    pub fn of(before: &Snapshot, journey: &Journey, review: &mut Review) -> Self {
        let mut moves = Self::default();
        let app = before.app();
        if journey.crosses(V2) {
            if app.find("global/functions.cfm").or_else(|| app.find("app/global/functions.cfm")).is_none() {
                moves.add(before, "events/functions.cfm", "app/global/functions.cfm");
                moves.add(before, "app/events/functions.cfm", "app/global/functions.cfm");
            }
            if moves.add(before, "db/migrate", "app/migrator/migrations") {
                let reason = "The DBMigrate plugin noted what it had run in the table `schemainfo`. Before you migrate, \
                              copy those versions to `wheels_migrator_versions`, or every migration runs again.";
                review.must("app/migrator/migrations", 1, reason);
            }
        }
        // Early builds of Wheels 3 had these inside `app/`.
        for name in ["config", "plugins"].into_iter().filter(|name| app.find(name).is_none()) {
            moves.add(before, &format!("app/{name}"), name);
        }
        if app.layout() == Layout::Flat || journey.crosses(V3) {
            moves.add_web_root(before, review);
        }
        moves
    }

    fn add(&mut self, before: &Snapshot, old: &str, new: &str) -> bool {
        let found = before.app().find(old);
        self.planned.extend(found.iter().map(|old| (old.clone(), new.into())));
        found.is_some()
    }

    /// In the old layout a browser could fetch everything. Only what one is known to fetch stays within its reach.
    fn add_web_root(&mut self, before: &Snapshot, review: &mut Review) {
        let (app, mentions) = (before.app(), Mentions::of(before));
        for name in app.names_in("app").into_iter().filter(|name| app.find(name).is_none()) {
            self.done.push((name.clone(), format!("app/{name}")));
        }
        for name in app.names_in("").into_iter().filter(|name| !is_one_of(name, START_UP)) {
            let is_page = has_extension(&name, PAGE_EXTENSIONS);
            let is_fetched = mentions.fetched.contains(&name.to_lowercase());
            let is_for_browsers = is_one_of(&name, SERVED) || is_one_of(&name, REWRITE_RULES) || is_page;
            let new = if is_one_of(&name, CODE) {
                format!("app/{}", name.to_lowercase())
            } else if is_one_of(&name, STAYING) || (name.starts_with('.') && !is_for_browsers) {
                if is_fetched {
                    review.look(
                        &name,
                        1,
                        "Pages link to this, and only public/ is served now. Move what they fetch there.",
                    );
                }
                continue;
            } else if is_for_browsers || is_fetched {
                format!("public/{name}")
            } else {
                match contents(before, &name) {
                    Contents::Code => format!("app/{name}"),
                    Contents::ServerData => continue,
                    Contents::Other if !mentions.named.contains(&name.to_lowercase()) => continue,
                    Contents::Pages | Contents::Other => format!("public/{name}"),
                }
            };
            if app.absolute(&name).is_symlink() {
                review.must(&name, 1, format!("This is a link, so it was not moved. Make one like it at {new}."));
            } else {
                self.planned.push((name, new));
            }
        }
    }

    /// Where the file or folder at this old path will be.
    pub fn apply(&self, path: &str) -> String {
        let moved = |(old, new): &(String, String)| Some(format!("{new}{}", below(path, old)?));
        self.planned.iter().chain(&self.done).find_map(moved).unwrap_or_else(|| path.into())
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.planned.iter().map(|(old, new)| (old.as_str(), new.as_str()))
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.pairs().map(|(old, _)| old)
    }

    /// The folders of the app's own making that move into `app/`.
    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        let is_library = |(old, new): &(&str, &str)| new.strip_prefix("app/") == Some(old) && !is_one_of(old, CODE);
        self.pairs().filter(is_library).map(|(old, _)| old)
    }
}

enum Contents {
    /// Something that a browser or another program requests: a page, a remote function, or CFML beside its assets.
    Pages,
    Code,
    /// Such as a dump of the database, which the code may read but no browser should.
    ServerData,
    Other,
}

fn contents(before: &Snapshot, folder: &str) -> Contents {
    let files = before.app().files_under(folder);
    let code: Vec<_> = files.iter().filter(|path| project::is_source(path)).cloned().collect();
    let is_entry = |path: &String| is_one_of(path[folder.len()..].trim_start_matches('/'), ENTRY_PAGES);
    let has_assets = !code.is_empty() && files.iter().any(|path| has_extension(path, ASSET_EXTENSIONS));
    let is_remote = |function: syntax::Function| function.access() == syntax::Access::Remote;
    if files.iter().any(is_entry) || has_assets || before.sources(&code).iter().any(|it| it.functions().any(is_remote))
    {
        Contents::Pages
    } else if !files.is_empty() && files.iter().all(|path| has_extension(path, SERVER_DATA_EXTENSIONS)) {
        Contents::ServerData
    } else if code.is_empty() {
        Contents::Other
    } else {
        Contents::Code
    }
}

/// The rest of a path that is `folder` or inside it, in any letter case: empty, or starting with `/`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    (start.eq_ignore_ascii_case(folder) && (rest.is_empty() || rest.starts_with('/'))).then_some(rest)
}

/// The names at the top of the app that its code, styles and scripts have at the start of a path, in lower case.
struct Mentions {
    /// In an address that a browser requests.
    fetched: HashSet<String>,
    /// In any quoted path.
    named: HashSet<String>,
}

impl Mentions {
    fn of(before: &Snapshot) -> Self {
        let app = before.app();
        let is_text = |path: &String| has_extension(path, &["css", "js"]);
        let assets = ["stylesheets", "javascripts"].into_iter().flat_map(|it| app.files_under(it)).filter(is_text);
        let pattern = |text: &str| Regex::new(text).expect("the pattern is valid");
        let fetched = pattern(
            r#"(?i)(?:\b(?:src|href|sources?|action)\s*=\s*["']|\burl\(["']?)(?:#[^#]*#)?(?:\.\./)*/?([\w.-]+)(?:/|\.\w+\b|["'?])"#,
        );
        let named = pattern(r#"["'](?:\.\./)*(?:/([\w.-]+)["'/?]|([\w.-]+)/)"#);
        let mut mentions = Self { fetched: HashSet::new(), named: HashSet::new() };
        let first_name = |found: regex_lite::Captures| Some(found.get(1).or(found.get(2))?.as_str().to_lowercase());
        for file in before.files().into_iter().chain(assets).filter_map(|path| app.read(&path).ok()) {
            // A bare word, as in action="new", is a name of Wheels' and no address.
            let is_address = |found: &regex_lite::Captures| found[0].contains(['/', '.']);
            mentions.fetched.extend(fetched.captures_iter(file.text()).filter(is_address).filter_map(first_name));
            mentions.named.extend(named.captures_iter(file.text()).filter_map(first_name));
        }
        mentions
    }
}
