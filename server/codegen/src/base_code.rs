//! The functions that generated code shares, most of which work round a fault of Wheels. An app has them once, in files
//! that its base model, its base controller and its request event include.

use project::{
    Folder,
    plan::Plan,
    text::{TextEdit, line_start},
};
use registry::{Code, Error, Result};

use crate::conventions::Conventions;

macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!("templates/base/", $folder, "/", $name)))),*]
    };
}

/// It overrides a function in a way that came with Wheels 3, as did SQLite.
const FOR_SQLITE: &str = "binding.cfm";
const INDEX: &str = "all.cfm";
/// It marks an include that a generator added, and that `destroy` may take out again.
const REASON: &str = "For generated code.";

/// Code that calls or names one of these needs the parts.
pub const ENTRY_POINTS: &[&str] = &[
    "followRoute",
    "servePages",
    "saveChecked",
    "hashPasswords",
    "hashOfPassword",
    "passwordMatches",
    "keysWhere",
    "keysWithText",
    "sortHeading",
    "parentLink",
    "childLists",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Models,
    Controllers,
    Events,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Models, Self::Controllers, Self::Events];

    /// Paths from the part's folder, with contents.
    pub fn files(self, major: u32) -> Vec<(String, String)> {
        let files: &[(&str, &str)] = match self {
            Self::Models => {
                files!("models": "binding.cfm", "finders.cfm", "passwords.cfm", "relatives.cfm", "saving.cfm", "types.cfm")
            }
            Self::Controllers => files!("controllers": "json.cfm", "lists.cfm", "relatives.cfm", "requests.cfm"),
            Self::Events => files!("events": "json.cfm"),
        };
        let files = files.iter().filter(|(name, _)| major >= 3 || *name != FOR_SQLITE);
        let includes: String = files.clone().map(|(name, _)| format!("\t<cfinclude template=\"{name}\">\n")).collect();
        // It has no last line end, which would reach the response once for each object that is made.
        let index = (format!("base/{INDEX}"), format!("<cfsilent>\n{includes}</cfsilent>"));
        files.map(|(name, code)| (format!("base/{name}"), (*code).into())).chain([index]).collect()
    }

    pub fn folder(self, conventions: &Conventions) -> String {
        match self {
            Self::Models => conventions.config.models[0].clone(),
            Self::Controllers => conventions.config.controllers[0].clone(),
            Self::Events => conventions.app().folder(Folder::Events).into(),
        }
    }

    /// The file that includes the part.
    pub fn host(self, conventions: &Conventions) -> String {
        let name = match self {
            Self::Models => "Model.cfc",
            Self::Controllers => "Controller.cfc",
            Self::Events => "onrequeststart.cfm",
        };
        let path = format!("{}/{name}", self.folder(conventions));
        conventions.app().find(&path).unwrap_or(path)
    }

    /// Plans to add the part, unless the app has it. Its files are the app's to change, so none is replaced.
    pub fn plan(self, plan: &mut Plan, conventions: &Conventions) -> Result<()> {
        let (host, folder) = (self.host(conventions), self.folder(conventions));
        if plan.read(&host).is_ok_and(|file| file.text().contains(&format!("base/{INDEX}"))) {
            return Ok(());
        }
        for (name, code) in self.files(conventions.config.version.major) {
            self.refuse_clashes(&host, &code, conventions)?;
            let path = format!("{folder}/{name}");
            if !plan.read(&path).is_ok_and(|file| file.text().lines().eq(code.lines())) {
                plan.create(&path, code, false)?;
            }
        }
        let line = include_line(&format!("base/{INDEX}"));
        include(plan, &host, &line, self)?;
        plan.note(format!("{host} now includes {folder}/base, which {}.", self.purpose()));
        Ok(())
    }

    fn purpose(self) -> &'static str {
        match self {
            Self::Models => "makes every model store text and numbers as they are given",
            Self::Controllers => "holds the filters and helpers of generated pages",
            Self::Events => "keeps a JSON body from choosing the controller or the action",
        }
    }

    /// An included function would take the place of the app's own.
    pub fn refuse_clashes(self, host: &str, code: &str, conventions: &Conventions) -> Result<()> {
        let class = conventions.snapshot.class(host);
        let parsed = syntax::parse(code, syntax::Dialect::Page);
        let clash = parsed.functions().find_map(|function| Some((function.name(), class.function(function.name())?)));
        let Some((name, own)) = clash else { return Ok(()) };
        let message = format!("{} has a function `{name}`, and generated code needs that name.", own.source.path);
        Err(Error::new(Code::Conflict, message, "Rename it, and generate again."))
    }
}

/// An include as script and as a tag.
pub fn include_line(template: &str) -> [String; 2] {
    [
        format!("include \"{template}\"; /* {REASON} */"),
        format!("<cfinclude template=\"{template}\"><!--- {REASON} --->"),
    ]
}

/// Plans to put the include at the end of a component, or at the start of a page.
pub fn include(plan: &mut Plan, host: &str, [script, tag]: &[String; 2], part: Part) -> Result<()> {
    let Ok(file) = plan.read(host) else {
        let code = match part {
            Part::Models => format!("component extends=\"wheels.Model\" {{\n\t{script}\n}}\n"),
            Part::Controllers => format!("component extends=\"wheels.Controller\" {{\n\t{script}\n}}\n"),
            Part::Events => format!("{tag}\n"),
        };
        return Ok(plan.create(host, code, false)?);
    };
    if part == Part::Events {
        return Ok(plan.edit(host, &file, &[TextEdit::insert(0, format!("{tag}\n"))])?);
    }
    let (text, parsed) = (file.text(), syntax::parse(file.text(), syntax::Dialect::Component));
    let end = parsed.component().filter(|_| !parsed.has_errors()).map(|component| component.span().end as usize);
    let place = end.and_then(|end| match text[..end].strip_suffix('}') {
        Some(body) => Some((body.len(), script)),
        None => Some((text[..end].to_ascii_lowercase().rfind("</cfcomponent")?, tag)),
    });
    let Some((closing, line)) = place else {
        return Err(Error::new(Code::Conflict, format!("{host} does not parse."), "Fix it, and generate again."));
    };
    let edit = match line_start(text, closing) {
        start if text[start..closing].trim().is_empty() => TextEdit::insert(start, format!("\t{line}\n")),
        _ => TextEdit::insert(closing, line.clone()),
    };
    Ok(plan.edit(host, &file, &[edit])?)
}
