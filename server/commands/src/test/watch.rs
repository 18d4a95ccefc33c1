//! `test --watch`: runs the specs again after each change.

use std::{thread, time::Duration};

use super::{record::is_data, results::Results};
use crate::{Code, Context, Error, Output, Result, Surface, Text, stamps};

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Ends with Ctrl-C, and gives the last results that were complete.
pub fn watch(context: &Context, mut run: impl FnMut() -> Result<Results>) -> Result<Results> {
    if context.caller().surface != Surface::Cli {
        return Err(Error::bad_input(
            "`watch` runs until you stop it, so it works only at a terminal.",
            "Instead, run `test` with `changed` after each edit.",
        ));
    }
    let app = context.app()?;
    let scan_code = || stamps::scan(app, |path| stamps::is_cfml(path) || stamps::is_setting(path));
    let mut last = None;
    loop {
        let code = scan_code();
        match run() {
            Err(error) if error.code == Code::Cancelled => return last.ok_or(error),
            Err(error) if last.is_none() && error.code != Code::Failed => return Err(error),
            Err(error) => context.print(format!("error: {}\nhint: {}", error.message, error.hint)),
            Ok(results) => {
                let mut text = Text::default();
                results.write(&mut text);
                context.print(text.plain());
                last = Some(results);
            }
        }
        context.print("Waiting for a change. Ctrl-C stops.");
        // Taken after the run, since a spec may write such files itself.
        let data = stamps::scan_committed(app, is_data);
        while code == scan_code() && data == stamps::scan_committed(app, is_data) {
            if context.is_cancelled() {
                return last.ok_or_else(|| crate::runtime::explain(engine::Error::Cancelled, None));
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}
