//! The links between pages.

use std::path::Path;

use super::page::Page;
use crate::support::checkout;

#[apply(test!)]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone().into() } else { folder_of(&page).join(file) };
            let has_anchor = || Page::read(target.to_str().unwrap()).anchors.iter().any(|own| own == anchor);
            if !checkout().join(&target).exists() || !(anchor.is_empty() || has_anchor()) {
                broken.push(format!("{}: {link}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[apply(test!)]
fn the_readme_links_to_every_page() {
    let readme = Page::read("README.md");
    for page in Page::all().iter().filter(|page| page.path.starts_with("docs/")) {
        assert!(readme.links.contains(&page.path), "{}", page.path);
    }
}

fn folder_of(page: &Page) -> &Path {
    Path::new(&page.path).parent().unwrap()
}
