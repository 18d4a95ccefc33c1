//! Makes sure that the installed official CLI will take the options as they were given.
//!
//! It ignores an option that it does not know, and goes ahead on every host or with the default file.

use std::{cell::LazyCell, path::Path};

use project::WheelsVersion;
use regex_lite::Regex;

use super::program;
use crate::{Context, Error, Result};

/// Earlier ones drop a value that CFML takes for true or false, and then take `--dry-run` for that value.
const SOUND_SINCE: WheelsVersion = WheelsVersion::new(4, 0, 4);

const KNOWN_SINCE: [(&str, WheelsVersion); 5] = [
    ("release", WheelsVersion::new(4, 0, 1)),
    ("config", WheelsVersion::new(4, 0, 3)),
    ("role", WheelsVersion::new(4, 0, 3)),
    ("container", WheelsVersion::new(4, 0, 3)),
    ("follow", WheelsVersion::new(4, 0, 3)),
];

/// `options` are tokens such as `--host=a` or `--follow`. `previews_change` says that only `--dry-run` keeps the
/// hosts as they are.
pub fn check(context: &Context, program: &Path, options: &[String], previews_change: bool) -> Result<()> {
    let root = context.app()?.root();
    // Asking takes seconds, and most calls do not depend on the answer.
    let version = LazyCell::new(|| version_in(&program::version_text(context, program, root)));
    let is_sound = || version.is_some_and(|version| version >= SOUND_SINCE);
    let cli = || {
        version.map_or("An official CLI that does not say its version".into(), |it| format!("The official CLI {it}"))
    };

    for option in options {
        let (name, value) =
            option.split_once('=').map_or((&**option, None), |(name, value)| (name, Some(value.trim())));
        if value.is_some_and(|value| ["", "true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value))) {
            let message = format!("The official CLI would drop `{option}`, and go ahead without it.");
            return Err(Error::bad_input(message, "Give it another value, or leave it out."));
        }
        if value.is_some_and(equals_a_boolean) && !is_sound() {
            let message = format!("{} may take the value of `{option}` for a switch, and drop it.", cli());
            return Err(Error::bad_input(
                message,
                format!("Update it to {SOUND_SINCE} or later, or give another value."),
            ));
        }
        let since = KNOWN_SINCE.iter().find(|(known, _)| name.strip_prefix("--") == Some(known));
        if let Some((_, since)) = since.filter(|(_, since)| version.is_some_and(|version| version < *since)) {
            let message = format!("{} would ignore `{name}`, and go ahead without it.", cli());
            return Err(Error::bad_input(message, format!("Update it to {since} or later.")));
        }
    }
    if previews_change && !context.consents_to_anything() && !is_sound() {
        context.require_consent_to_start(Error::needs_consent(format!(
            "{} may change your hosts in spite of --dry-run. That is fixed in version {SOUND_SINCE}.",
            cli()
        )))?;
    }
    Ok(())
}

fn equals_a_boolean(value: &str) -> bool {
    let is_word = ["yes", "no"].iter().any(|word| word.eq_ignore_ascii_case(value));
    is_word || value.parse::<f64>().is_ok_and(|number| number == 0.0 || number == 1.0)
}

/// A snapshot of a version may lack what its release has, so it counts as the one before.
fn version_in(text: &str) -> Option<WheelsVersion> {
    let found = Regex::new(r"Wheels(?: CLI)?(?: Version)?:? +v?(\d+\.\d+\.\d+)(-)?").ok()?.captures(text)?;
    let version = WheelsVersion::parse(&found[1])?;
    Some(WheelsVersion { patch: version.patch.saturating_sub(found.get(2).is_some().into()), ..version })
}
