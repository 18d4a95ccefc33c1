//! What `analyze` and `test` share for CI: paths from the repository's root, annotations and report files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use project::App;
use serde_json::{Value, json};
use wheels::Options;

use crate::{Code, Context, Error, Output, Result, Surface, stamps};

const SETTINGS: &[&str] = &["box.json", "server.json", "lucee.json", ".env", Options::FILE, project::BASELINE_FILE];

/// The app's folder inside its repository, with a closing slash unless it is empty. CI services want paths from there.
pub fn repository_prefix(app: &App) -> String {
    let repository = app.root().ancestors().find(|folder| folder.join(".git").exists());
    let below = repository.and_then(|repository| app.root().strip_prefix(repository).ok());
    below.into_iter().flatten().map(|part| format!("{}/", part.display())).collect()
}

/// A GitHub Actions workflow command.
pub fn annotation(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property =
        |(key, value): &(&str, String)| format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{level} {}::{}", properties.iter().map(property).collect::<Vec<_>>().join(","), data(message))
}

/// As `--json` prints it.
pub fn as_json(output: &impl Output) -> Value {
    let mut whole = json!({ "ok": output.ok(), "summary": output.summary() });
    if let (Value::Object(whole), Value::Object(own)) = (&mut whole, json!(output)) {
        whole.extend(own);
    }
    whole
}

/// The file of `--output`.
pub struct ReportFile(PathBuf);

impl ReportFile {
    /// Asked before the work, so that a mistake in the name costs no run.
    pub fn new(context: &Context, name: &str) -> Result<Self> {
        // Over MCP these verbs need no consent, because they write no file.
        if context.caller().surface != Surface::Cli {
            return Err(Error::bad_input(
                "`output` works only on the command line.",
                "Leave it out, and read the report from the result.",
            ));
        }
        let path = context.caller().directory.join(name);
        let file_name = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
        let is_source = stamps::is_cfml(&file_name) || syntax::is_one_of(&file_name, SETTINGS);
        if is_source || path.is_dir() {
            let what = if is_source { "the name of a source or settings file" } else { "a folder" };
            let message = format!("`--output` would overwrite `{name}`, which is {what}.");
            return Err(Error::bad_input(message, "Give a name such as `reports/findings.xml`."));
        }
        Ok(Self(path))
    }

    pub fn write(&self, report: &str) -> Result<()> {
        let folder = self.0.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| fs::write(&self.0, format!("{}\n", report.trim_end()))).map_err(|error| {
            let message = format!("The report cannot be written to {}: {error}", self.0.display());
            Error::new(Code::Failed, message, "Check the permissions and the free space there.")
        })
    }
}
