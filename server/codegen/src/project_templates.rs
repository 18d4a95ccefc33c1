//! The templates that a project can replace with files in `app/snippets/`.

use std::{borrow::Cow, io::ErrorKind};

use project::{App, Layout};
use registry::{Code, Error, Result};
use sha2::{Digest, Sha256};

use crate::placeholders::Placeholders;

#[derive(Clone, Copy)]
pub struct Template {
    /// The file in the snippets folder.
    pub name: &'static str,
    pub built_in: &'static str,
}

macro_rules! templates {
    ($($constant:ident: $name:literal,)*) => {
        $(pub const $constant: Template =
            Template { name: $name, built_in: include_str!(concat!("templates/project/", $name)) };)*
        pub const ALL: &[Template] = &[$($constant),*];
    };
}

templates! {
    MODEL: "ModelContent.txt",
    CONTROLLER: "ControllerContent.txt",
    PAGES_CONTROLLER: "CRUDContent.txt",
    API_CONTROLLER: "ApiControllerContent.txt",
    VIEW: "ViewContent.txt",
    HELPER: "HelperContent.txt",
    INDEX: "crud/index.txt",
    SHOW: "crud/show.txt",
    NEW: "crud/new.txt",
    EDIT: "crud/edit.txt",
    FORM: "crud/_form.txt",
    MODEL_SPEC: "tests/model.txt",
    CONTROLLER_SPEC: "tests/controller.txt",
}

/// What official templates say, and what it must become in a namespace, for an uncountable name, or where the record's
/// variable has a suffix: the code around a placeholder, their placeholder, and ours.
const ADAPTATIONS: &[(&str, &str, &str)] = &[
    (r#"extends="_""#, "Controller", "{{parentController}}"),
    (r#"route="_""#, "|ObjectNamePlural|", "{{indexRoute}}"),
    (r#"route="_""#, "|ObjectNameSingular|", "{{showRoute}}"),
    (r#"route="_""#, "new|ObjectNameSingularC|", "{{newRoute}}"),
    (r#"route="_""#, "edit|ObjectNameSingularC|", "{{editRoute}}"),
    (r#"model("_")"#, "|ObjectNameSingular|", "|ObjectNameSingularC|"),
    ("params._", "|ObjectNameSingular|", "{{formKey}}"),
];

/// A template's text, from the project or built in.
#[derive(Clone)]
pub struct Chosen {
    pub text: Cow<'static, str>,
    /// Of the project's own.
    pub path: Option<String>,
}

/// A folder beside the app's models and views.
pub fn app_folder(app: &App, name: &str) -> String {
    if app.layout() == Layout::Nested { format!("app/{name}") } else { name.into() }
}

impl Template {
    /// The project's own version. A copy that nobody has changed does not count.
    pub fn customised(self, app: &App) -> Result<Option<Chosen>> {
        let Some(path) = app.find(&format!("{}/{}", app_folder(app, "snippets"), self.name)) else { return Ok(None) };
        let file = app.read(&path).map_err(|error| {
            let code = if error.kind() == ErrorKind::IsADirectory { Code::Conflict } else { Code::Failed };
            Error::new(code, format!("{path} cannot be read: {error}."), "Fix or remove that template.")
        })?;
        let own = fingerprint(file.text());
        let is_stock = own == fingerprint(self.built_in) || include_str!("stock_templates.txt").contains(&own);
        Ok((!is_stock).then(|| Chosen { text: file.text().to_owned().into(), path: Some(path) }))
    }

    pub fn ours(self) -> Chosen {
        Chosen { text: self.built_in.into(), path: None }
    }

    pub fn choose(self, app: &App) -> Result<Chosen> {
        Ok(self.customised(app)?.unwrap_or(self.ours()))
    }
}

impl Chosen {
    pub fn fill(&self, values: &Placeholders) -> Result<String> {
        let applicable = ADAPTATIONS.iter().filter(|(.., ours)| values.names().any(|name| name == *ours));
        let text = applicable.fold(self.text.to_string(), |text, (code, official, ours)| {
            text.replace(&code.replace('_', official), &code.replace('_', ours))
        });
        values.fill(&text).map_err(|(unknown, line)| {
            let path = self.path.as_deref().unwrap_or("A built-in template");
            let hint = Error::unknown("placeholder", unknown, values.names()).hint;
            Error::bad_input(format!("{path}:{line} has the unknown placeholder `{unknown}`."), hint)
        })
    }
}

/// The start of the SHA-256 of `text` without its white space, which editors and git change freely.
fn fingerprint(text: &str) -> String {
    let digest = Sha256::digest(text.split_whitespace().collect::<String>());
    hex::encode(&digest[..8])
}
