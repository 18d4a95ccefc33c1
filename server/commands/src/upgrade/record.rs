//! What the app answered before its last upgrade, and how it compares now.

use std::{collections::BTreeMap, fs, path::PathBuf};

use project::App;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wheels::Snapshot;

use super::{
    addresses::{self, Address, Addresses},
    review::Review,
};
use crate::{Style, Text, app_home, counted, journey};

const SHOWN_CHANGES: usize = 10;

/// Kept in the app's per-user folder, so that the routes can be compared again after each edit by hand.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub from: String,
    pub addresses: Addresses,
}

impl Record {
    fn file(app: &App) -> Option<PathBuf> {
        app_home(app.root()).ok().map(|home| home.join("upgrade.json"))
    }

    /// The upgrade stands without it, so a failure is not reported.
    pub fn save(&self, app: &App) {
        if let Some((file, json)) = Self::file(app).zip(serde_json::to_vec(self).ok()) {
            _ = fs::write(file, json);
        }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Aftermath {
    routes: RouteComparison,
    /// The commands that tell whether the upgrade worked.
    next: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RouteComparison {
    compared: usize,
    changed_count: usize,
    changed: Vec<Changed>,
    /// Whether the source settles all routes, both before and after.
    complete: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Changed {
    #[serde(flatten)]
    address: Address,
    /// `None` when no route takes it.
    after: Option<String>,
}

impl Aftermath {
    pub fn recorded(snapshot: &Snapshot) -> Option<Self> {
        let record: Record = serde_json::from_slice(&fs::read(Record::file(snapshot.app())?).ok()?).ok()?;
        // The app may have been put back as it was.
        let is_upgraded = snapshot.app().wheels_major() == journey::NEWEST_MAJOR;
        is_upgraded.then(|| Self::new(&record, snapshot))
    }

    pub fn new(record: &Record, after: &Snapshot) -> Self {
        let routes = after.routes();
        let compare = |address: &Address| {
            let after = addresses::outcome(&routes, &address.method, &address.url);
            let is_same = after.as_ref().is_some_and(|after| addresses::keeps(&address.before, after));
            (!is_same).then(|| Changed { address: address.clone(), after })
        };
        let changed: Vec<_> = record.addresses.all.iter().filter_map(compare).collect();
        let next = [
            &format!("`upgrade --from={}` lists what is left in the code, and compares the routes again.", record.from),
            "`doctor` says whether the app would start.",
            "`migrate info` shows whether the migrations that have run are still known.",
            "`crawl` requests every page. Sign in first with `request --session`, and give it the same session.",
            "`test` runs the specs, and `serve` opens the app to a browser.",
        ];
        let (compared, complete) = (record.addresses.all.len(), record.addresses.complete && routes.complete);
        let routes = RouteComparison { compared, changed_count: changed.len(), changed, complete };
        Self { routes, next: next.map(String::from).into() }
    }

    /// One item for each old route, since a wildcard has hundreds of addresses.
    pub fn add_to(&self, review: &mut Review, after: &Snapshot) {
        let routes = after.routes();
        let mut by_route = BTreeMap::<_, Vec<&Changed>>::new();
        self.routes
            .changed
            .iter()
            .for_each(|changed| by_route.entry(&changed.address.pattern).or_default().push(changed));
        for (pattern, all) in by_route {
            let place = routes.all.iter().find(|route| route.pattern == *pattern).map(|route| &route.origin.place);
            let (path, line) = place.map_or(("config/routes.cfm", 1), |place| (&place.path, place.line));
            let more = (all.len() > 1).then(|| format!(" The same goes for {} more.", all.len() - 1));
            review.look(path, line, all[0].sentence() + &more.unwrap_or_default());
        }
        if !self.routes.complete {
            let reason =
                "Not all routes could be compared, because some cannot be read from the source. Try them by hand.";
            review.look("config/routes.cfm", 1, reason);
        }
    }

    pub fn summary(&self) -> String {
        let RouteComparison { compared, changed_count, complete, .. } = self.routes;
        if compared == 0 {
            return "The old routes cannot be read from the source, so none was compared.".into();
        }
        let (all, same) = (counted(compared, "request"), compared - changed_count);
        let gap = if complete { "" } else { " Other routes cannot be read from the source, and were not compared." };
        format!("Of {all} that had a route before the upgrade, {same} reach the same action now.{gap}")
    }

    pub fn write(&self, text: &mut Text) {
        text.line(Style::Plain, self.summary());
        for changed in self.routes.changed.iter().take(SHOWN_CHANGES) {
            text.line(Style::Warning, format!("  {}", changed.sentence()));
        }
        if self.routes.changed_count > SHOWN_CHANGES {
            text.line(Style::Faint, "  The JSON of this report has them all.");
        }
        text.line(Style::Plain, "To see whether the upgrade worked:");
        for step in &self.next {
            text.line(Style::Plain, format!("  {step}"));
        }
    }

    pub fn abridge(&mut self) {
        self.routes.changed.truncate(SHOWN_CHANGES);
    }
}

impl Changed {
    fn sentence(&self) -> String {
        let Address { method, url, before, .. } = &self.address;
        let now = self.after.as_ref().map_or("has no route".into(), |after| format!("reaches {after}"));
        format!("{method} {url} reached {before}, and now {now}.")
    }
}
