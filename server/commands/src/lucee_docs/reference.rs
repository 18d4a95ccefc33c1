//! The reference, with descriptions from the moment that Lucee's jar is on this machine.

use std::{
    fs,
    path::Path,
    sync::{Mutex, OnceLock, PoisonError},
};

use lucee::{Descriptions, JarError, Reference};

use crate::runtime::engine_home;

/// With signatures alone, the text says how to get the descriptions.
pub fn lucee_reference() -> (&'static Reference, Option<String>) {
    static DESCRIBED: OnceLock<Reference> = OnceLock::new();
    static READING: Mutex<()> = Mutex::new(());

    let _one_at_a_time = READING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(reference) = DESCRIBED.get() {
        return (reference, None);
    }
    let Some((jar, home)) = engine_home().ok().and_then(|home| Some((engine::lucee_jar(&home)?, home))) else {
        let note = "Descriptions come from Lucee's jar. To fetch it, run `wheels-lsp engine install`.";
        return (Reference::embedded(), Some(note.into()));
    };
    match descriptions(&jar, &home) {
        Ok(descriptions) => (DESCRIBED.get_or_init(|| Reference::described(&descriptions)), None),
        Err(error) => {
            let cause = format!("Descriptions come from {}, which cannot be read: {error}.", jar.display());
            (Reference::embedded(), Some(cause + " Delete it, then run `wheels-lsp engine install`."))
        }
    }
}

/// Reading the jar unpacks 50 MB, so the result is kept for later processes.
fn descriptions(jar: &Path, home: &Path) -> Result<Descriptions, JarError> {
    let kept = home.join(format!("descriptions-{}-{}.json", engine::LUCEE_VERSION, env!("CARGO_PKG_VERSION")));
    if let Some(descriptions) = fs::read(&kept).ok().and_then(|json| serde_json::from_slice(&json).ok()) {
        return Ok(descriptions);
    }
    let descriptions = Descriptions::read(jar)?;
    // A copy that is missing or half written only costs the next process time.
    _ = fs::create_dir_all(home).and_then(|()| fs::write(&kept, serde_json::to_vec(&descriptions)?));
    Ok(descriptions)
}
