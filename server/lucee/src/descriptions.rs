//! Reads the prose out of a Lucee jar, without Java.
//!
//! The jar holds further zips: the core, then each bundled extension. They define most functions and tags in XML,
//! and a few in CFML.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, BufReader, Read, Seek},
    path::Path,
};

use roxmltree::{Document, Node, ParsingOptions};
use serde::{Deserialize, Serialize};
use syntax::{Kind, Role};
use zip::ZipArchive;

use crate::{Function, Tag};

const CORE: &str = "core/core.lco";

/// By lower-case name.
#[derive(Default, Serialize, Deserialize)]
pub struct Descriptions {
    functions: HashMap<String, Prose>,
    tags: HashMap<String, Prose>,
}

#[derive(Default, Serialize, Deserialize)]
struct Prose {
    own: String,
    /// Of the arguments or attributes, in order, each with its lower-case name. A few functions use one name twice.
    parameters: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum JarError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error(transparent)]
    Xml(#[from] roxmltree::Error),
}

impl Descriptions {
    pub fn read(jar: &Path) -> Result<Self, JarError> {
        let mut jar = ZipArchive::new(File::open(jar)?)?;
        let extensions = names(&jar).into_iter().filter(|name| name.ends_with(".lex"));
        let mut descriptions = Self::default();
        // As in Lucee, a later definition replaces an earlier one.
        for part in [CORE.to_owned()].into_iter().chain(extensions) {
            let mut part = inner_zip(&mut jar, &part)?;
            for name in names(&part) {
                let (folder, file) = name.rsplit_once('/').unwrap_or_default();
                match (folder, file.rsplit_once('.').unwrap_or_default()) {
                    ("resource/fld" | "resource/tld" | "flds" | "tlds", (_, "fld" | "fldx" | "tld" | "tldx")) => {
                        descriptions.read_xml(&content(&mut part, &name)?)?
                    }
                    ("resource/library/function", (_, "cfm")) => descriptions.read_functions(&cfml(&mut part, &name)?),
                    ("resource/library/tag", (tag, "cfc")) => descriptions.read_tag(tag, &cfml(&mut part, &name)?),
                    _ => {}
                }
            }
        }
        Ok(descriptions)
    }

    pub(crate) fn add_to_function(&self, function: &mut Function) {
        let Some(prose) = self.functions.get(&function.name) else { return };
        function.description = Some(prose.own.clone());
        for (argument, (_, text)) in function.arguments.iter_mut().zip(&prose.parameters) {
            argument.facts.description = Some(text.clone());
        }
    }

    pub(crate) fn add_to_tag(&self, tag: &mut Tag) {
        let Some(prose) = self.tags.get(&tag.name()) else { return };
        tag.description = Some(prose.own.clone());
        for (name, attribute) in &mut tag.attributes {
            attribute.description =
                prose.parameters.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, text)| text.clone());
        }
    }

    fn read_xml(&mut self, bytes: &[u8]) -> Result<(), JarError> {
        let declaration = bytes.split(|&byte| byte == b'>').next().unwrap_or_default();
        let label = declaration.split(|&byte| byte == b'"').nth(3).unwrap_or_default();
        let (text, ..) = encoding_rs::Encoding::for_label(label).unwrap_or(encoding_rs::UTF_8).decode(bytes);
        let document = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() })?;
        let field = |node: Node, name: &str| {
            let element = node.children().rfind(|child| child.has_tag_name(name));
            let texts = element.iter().flat_map(Node::children).filter(Node::is_text).filter_map(|text| text.text());
            tidy(&texts.collect::<String>())
        };
        for entry in document.root_element().children() {
            let (table, parameter) = match entry.tag_name().name() {
                "function" => (&mut self.functions, "argument"),
                "tag" => (&mut self.tags, "attribute"),
                _ => continue,
            };
            let parameters = entry.children().filter(|child| child.has_tag_name(parameter));
            let parameters = parameters.map(|node| (field(node, "name").to_lowercase(), field(node, "description")));
            let parameters: Vec<_> = parameters.collect();
            for name in [field(entry, "name"), field(entry, "alias")].into_iter().filter(|name| !name.is_empty()) {
                let prose = Prose { own: field(entry, "description"), parameters: parameters.clone() };
                table.insert(name.to_lowercase(), prose);
            }
        }
        Ok(())
    }

    fn read_functions(&mut self, file: &syntax::File) {
        for function in file.functions() {
            let doc = tidy(&function.doc().unwrap_or_default());
            let mut sections = doc.split("\n@");
            let own = sections.next().unwrap_or_default().trim().to_owned();
            let annotated = sections.filter_map(|section| section.split_once(char::is_whitespace));
            let annotated: HashMap<_, _> = annotated.map(|(name, text)| (name.to_lowercase(), tidy(text))).collect();
            let parameters = function.parameters().map(|parameter| {
                let name = parameter.name().to_lowercase();
                let text = annotated.get(&name).cloned().unwrap_or_else(|| hint(parameter.attribute("hint")));
                (name, text)
            });
            let prose = Prose { own, parameters: parameters.collect() };
            self.functions.entry(function.name().to_lowercase()).or_insert(prose);
        }
    }

    fn read_tag(&mut self, name: &str, file: &syntax::File) {
        let metadata = |key: &str| {
            let mut assignments = file.root().descendants().filter(|node| node.kind() == Kind::Assign);
            let is_key = |target: syntax::Node| target.path().is_some_and(|path| path == ["this", "metadata", key]);
            assignments.find(|node| node.child(Role::Target).is_some_and(is_key))?.child(Role::Value)
        };
        let attributes = metadata("attributes").into_iter().flat_map(syntax::Node::entries);
        let parameters =
            attributes.filter_map(|pair| Some((pair.name()?.to_lowercase(), hint(pair.value().entry("hint")))));
        self.tags.insert(name.to_lowercase(), Prose { own: hint(metadata("hint")), parameters: parameters.collect() });
    }
}

fn names(archive: &ZipArchive<impl Read + Seek>) -> Vec<String> {
    archive.file_names().flatten().map(String::from).collect()
}

/// In a file, since a language server would never give back the memory that a zip of 10 MB took.
fn inner_zip(jar: &mut ZipArchive<File>, name: &str) -> Result<ZipArchive<impl Read + Seek + use<>>, JarError> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut jar.by_name(name)?, &mut file)?;
    Ok(ZipArchive::new(BufReader::new(file))?)
}

fn content(archive: &mut ZipArchive<impl Read + Seek>, name: &str) -> Result<Vec<u8>, JarError> {
    let mut bytes = Vec::new();
    archive.by_name(name)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cfml(archive: &mut ZipArchive<impl Read + Seek>, name: &str) -> Result<syntax::File, JarError> {
    Ok(syntax::parse(&String::from_utf8_lossy(&content(archive, name)?), syntax::Dialect::of(name)))
}

fn hint(value: Option<syntax::Node>) -> String {
    tidy(&value.and_then(syntax::Node::constant).unwrap_or_default())
}

/// Without indentation, which Markdown would read as code.
fn tidy(text: &str) -> String {
    text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
}
