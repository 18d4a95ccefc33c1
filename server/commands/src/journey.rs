//! The versions that an upgrade goes from and to, and what is known of the steps between them.

use project::{App, WheelsVersion};
use rules::steps::*;

use crate::{
    Error, Result,
    install::{Range, Release},
};

pub const NEWEST_MAJOR: u32 = 4;
/// What a checkout of Wheels 4 counts as, which has no release number: the last release that has been run.
pub const UNNUMBERED: WheelsVersion = WheelsVersion::new(4, 0, 5);
/// The last release of each line whose changes are known.
const KNOWN_UP_TO: [WheelsVersion; 3] = [V4_0_6, WheelsVersion::new(4, 1, 2), V4_2];
const OLDEST_KNOWN: WheelsVersion = WheelsVersion::new(1, 1, 0);

/// What changes for every app, so that no place in its source stands out.
const GENERAL_CHANGES: [(WheelsVersion, &str); 7] = [
    (V2, "From Wheels 2, helpers write classes such as `field-with-errors` in place of `fieldWithErrors`."),
    (V3, "From Wheels 3, `validatesPresenceOf` accepts a value of nothing but spaces."),
    (V4, "In Wheels 4, a name in `select` that is no property throws, where it used to be left out."),
    (V4_0_4, "From Wheels 4.0.4, ?reload=true needs the setting `reloadPassword` in every environment."),
    (V4_1, "The changes of Wheels 4.1 and later are known from its guides and changelog, and have not been run."),
    (V4_2, "Behind a proxy that ends TLS, Wheels 4.2 builds https addresses only with `trustProxyHeaders` on."),
    (V4_2, "On SQLite, Wheels 4.2 writes text to DATE and TIME columns. Convert the numbers that they hold first."),
];

#[derive(Clone, Copy)]
pub struct Journey {
    pub from: WheelsVersion,
    pub to: WheelsVersion,
}

impl Journey {
    pub fn new(app: &App, from: Option<&str>, to: Option<&str>) -> Result<Self> {
        let from = match from {
            Some(named) => parse(named)?,
            None => written_for(app),
        };
        let wanted = to.map(parse).transpose()?;
        if let Some(to) = to.filter(|_| wanted.is_some_and(|wanted| wanted.major < 2 && from.major < 2)) {
            return Err(unknown(to));
        }
        // An app that has to change anyway goes as far as a new one. One on Wheels 4 goes on only if asked.
        let release = match to.is_none() && from.major < NEWEST_MAJOR {
            true => Ok(Release::for_new_apps()),
            false => Release::within(&range(to)?),
        };
        let version = release.ok().map(|release| release.version).max(wanted).unwrap_or(from);
        if let Some(to) = to.filter(|_| version.major < from.major) {
            let message = format!("The app is on Wheels {}, which is past {to}.", from.short());
            return Err(Error::bad_input(message, "Name a newer version."));
        }
        Ok(Self { from, to: version })
    }

    pub fn has_steps(&self) -> bool {
        self.from < self.to
    }

    pub fn crosses(&self, step: WheelsVersion) -> bool {
        self.from < step && step <= self.to
    }

    /// The app as its code expects to be read.
    pub fn start(&self, app: &App) -> App {
        app.assuming(self.from)
    }

    pub fn general_changes(&self) -> Vec<String> {
        GENERAL_CHANGES.iter().filter(|(step, _)| self.crosses(*step)).map(|(_, change)| change.to_string()).collect()
    }

    /// The parts of the way about which nothing is known, as sentences.
    pub fn unknown_steps(&self) -> Vec<String> {
        let last_known = KNOWN_UP_TO.into_iter().rfind(|known| known.minor <= self.to.minor);
        let late = last_known.filter(|known| self.to.major == NEWEST_MAJOR && *known < self.to);
        let late = late.map(|known| (known.max(self.from), self.to));
        let early =
            (self.from < OLDEST_KNOWN && self.from != WheelsVersion::new(1, 0, 0)).then_some((self.from, OLDEST_KNOWN));
        let sentence = |(from, to): (WheelsVersion, WheelsVersion)| {
            format!(
                "What changed from Wheels {from} to {to} is not known to wheels-lsp. Read Wheels' changelog for it."
            )
        };
        early.into_iter().chain(late).filter(|_| self.has_steps()).map(sentence).collect()
    }
}

/// The releases that `to` stands for: `4.1` is any 4.1.
pub fn range(to: Option<&str>) -> Result<Range> {
    to.map_or(Ok(Range::of_major(NEWEST_MAJOR)), |to| Range::parse(to).ok_or_else(|| unknown(to)))
}

fn parse(text: &str) -> Result<WheelsVersion> {
    WheelsVersion::parse(text).filter(|version| version.major <= NEWEST_MAJOR).ok_or_else(|| unknown(text))
}

pub fn unknown(version: &str) -> Error {
    let hint = format!("Name a version of Wheels 1 to {NEWEST_MAJOR}, such as 2.5 or 4.0.5.");
    Error::bad_input(format!("No changes are known for Wheels `{version}`."), hint)
}

/// The installed version, unless the app shows that the framework was swapped ahead of its code.
fn written_for(app: &App) -> WheelsVersion {
    let of_major = |major| WheelsVersion::new(major, 0, 0);
    let unnumbered = if app.wheels_major() == NEWEST_MAJOR { UNNUMBERED } else { of_major(app.wheels_major()) };
    let installed = app.wheels_version().unwrap_or(unnumbered);
    let copies = app.frameworks().map(|folder| {
        WheelsVersion::in_framework(&folder).unwrap_or_else(|| of_major(WheelsVersion::major_in(&folder)))
    });
    let oldest = copies.min().filter(|oldest| oldest.major < installed.major).unwrap_or(installed);
    // Code for Wheels 2 looks like some code for 3, so the look of it counts only where nothing else explains it.
    let by_look = app.major_by_code();
    let is_behind = by_look < oldest.major && (oldest.major == NEWEST_MAJOR || by_look == 1);
    if !is_behind && (by_look >= oldest.major || app.wheels_version().is_some() || app.framework().is_some()) {
        return oldest;
    }
    let dependencies = app.dependencies().unwrap_or_default();
    let declared = dependencies.iter().find(|it| it.is_wheels()).and_then(|it| WheelsVersion::parse(&it.wanted));
    declared.filter(|declared| declared.major == by_look).unwrap_or_else(|| of_major(by_look))
}
