//! Searches Wheels' guides, where the user has a copy of them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use ignore::WalkBuilder;
use project::{
    App,
    search::{Document, Index},
    text,
};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::search::SYNONYMS;

const VARIABLE: &str = "WHEELS_LSP_GUIDES";
/// Below a checkout of Wheels. The first has a folder for each version.
const BY_VERSION: &str = "web/sites/guides/src/content/docs";
const OF_OLDER_CHECKOUTS: [&str; 2] = ["docs/src", "guides"];

const MOST_SECTIONS: usize = 4;
const LONGEST_EXCERPT: usize = 900;
const TITLE: f32 = 3.0;
const TEXT: f32 = 1.5;

/// The text under one heading.
#[derive(Serialize, JsonSchema)]
pub struct Section {
    pub title: String,
    pub heading: String,
    /// Absolute, as the guides lie outside the app.
    pub path: String,
    pub line: u32,
    pub excerpt: String,
}

/// The folder that the variable names, or else that of the checkout which the app's Wheels comes from.
pub fn folder(app: Option<&App>, major: u32) -> Option<PathBuf> {
    let named = |variable: &str| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
    if let Some(own) = named(VARIABLE) {
        return in_checkout(&own, major).or(Some(own));
    }
    let frameworks = app.and_then(App::framework).into_iter().chain(named("WHEELS_FRAMEWORK_PATH"));
    frameworks.filter_map(|framework| project::real_path(framework).ok()).find_map(|framework| {
        let bundled = Some(framework.join("docs/src")).filter(|folder| folder.is_dir());
        // An app may have `docs/src` of its own, so only a checkout of the framework counts.
        let is_checkout = |folder: &&Path| Some(*folder) != app.map(App::root);
        bundled.or_else(|| framework.ancestors().take(3).filter(is_checkout).find_map(|it| in_checkout(it, major)))
    })
}

fn in_checkout(checkout: &Path, major: u32) -> Option<PathBuf> {
    let Ok(versions) = fs::read_dir(checkout.join(BY_VERSION)) else {
        return OF_OLDER_CHECKOUTS.iter().map(|folder| checkout.join(folder)).find(|folder| folder.is_dir());
    };
    let major_of = |path: &Path| path.file_name()?.to_str()?.strip_prefix('v')?.split('-').next()?.parse::<u32>().ok();
    let folders = versions.flatten().map(|entry| entry.path());
    folders.filter(|folder| major_of(folder).is_some_and(|own| own <= major)).max()
}

pub fn search(folder: &Path, query: &str) -> Vec<Section> {
    let files = WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build().flatten().map(|entry| entry.into_path());
    let files: Vec<_> = files.filter(|path| project::has_extension(&path.to_string_lossy(), &["md", "mdx"])).collect();
    let read = |path: &PathBuf| sections_of(&path.to_string_lossy(), &text::read(path).unwrap_or_default());
    let sections: Vec<_> = files.par_iter().flat_map_iter(read).collect();
    let index = Index::new(sections.par_iter().map(document).collect::<Vec<_>>());
    let fitting = index.rank(query, SYNONYMS).into_iter().filter(|&it| index.share_matched(it, query, SYNONYMS) > 0.5);
    let mut sections: Vec<_> = sections.into_iter().map(Some).collect();
    let best = fitting.take(MOST_SECTIONS).filter_map(|position| sections[position].take());
    best.map(|section| Section { excerpt: beginning(&section.excerpt), ..section }).collect()
}

fn document(section: &Section) -> Document {
    let mut document = Document::named(&section.heading);
    document.add_prose(TITLE, [&*section.title]);
    document.add_prose(TEXT, [&*section.excerpt]);
    document
}

fn beginning(text: &str) -> String {
    let text = text.trim();
    if text.len() <= LONGEST_EXCERPT {
        return text.into();
    }
    let kept = &text[..text.floor_char_boundary(LONGEST_EXCERPT)];
    format!("{}\n…", kept.rsplit_once('\n').map_or(kept, |(lines, _)| lines))
}

/// Each with all its text as its excerpt.
fn sections_of(path: &str, markdown: &str) -> Vec<Section> {
    let (mut sections, mut title) = (Vec::<Section>::new(), String::new());
    let (mut is_in_code, mut is_in_front_matter) = (false, false);
    for (line, text) in (1..).zip(markdown.lines()) {
        is_in_code ^= text.trim_start().starts_with("```");
        let heading = match text {
            "---" if line == 1 || is_in_front_matter => {
                is_in_front_matter = line == 1;
                continue;
            }
            _ if is_in_front_matter => text.strip_prefix("title:").map(|title| title.trim_matches([' ', '"', '\''])),
            _ if is_in_code => None,
            _ => text.trim_start_matches('#').strip_prefix(' ').filter(|_| text.starts_with('#')),
        };
        if let Some(heading) = heading {
            if title.is_empty() {
                title = heading.into();
            }
            let (title, heading) = (title.clone(), heading.into());
            sections.push(Section { title, heading, path: path.into(), line, excerpt: String::new() });
        } else if let Some(last) = sections.last_mut().filter(|_| !is_in_front_matter && !text.starts_with("import ")) {
            last.excerpt.extend([text, "\n"]);
        }
    }
    sections.retain(|section| !section.excerpt.trim().is_empty());
    sections
}

#[test]
fn a_guide_is_cut_at_its_headings() {
    let guide =
        "---\ntitle: \"Boats\"\norder: 1\n---\nimport { X } from 'y';\nAbout.\n## Mooring\n```sh\n# no heading\n```\n";
    let sections = sections_of("a.md", guide);
    let shown: Vec<_> = sections.iter().map(|it| (&*it.title, &*it.heading, it.line, it.excerpt.trim())).collect();
    assert_eq!(shown, [("Boats", "Boats", 2, "About."), ("Boats", "Mooring", 7, "```sh\n# no heading\n```")]);
}
