//! What `crawl` reports.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Output, Problem, Style, Text, counted, story::Thrown};

#[derive(Default, Serialize, JsonSchema)]
pub struct Crawled {
    pub pages: Vec<CrawledPage>,
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    pub has_session: bool,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CrawledPage {
    pub url: String,
    /// 0 for a page that gave no answer.
    pub status: u16,
    pub exception: Option<Thrown>,
    pub query_count: usize,
    /// A sentence for each query that ran in a loop.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repeated: Vec<String>,
    /// Whether it changed the database, before that was rolled back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub wrote: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halted_by: Option<String>,
    /// The page that links to it, unless a route gave the address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    pub pattern: String,
    pub reason: String,
}

impl CrawledPage {
    fn has_failed(&self) -> bool {
        self.exception.is_some() || self.status >= 500
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::from_iter(self.exception.as_ref().map(Thrown::headline));
        remarks.extend(self.from.as_ref().filter(|_| self.has_failed()).map(|from| format!("{from} links to it.")));
        remarks.extend(self.repeated.iter().cloned());
        remarks.extend(self.wrote.then(|| "This GET changes the database.".into()));
        remarks
    }
}

impl Crawled {
    fn count(&self, counts: impl Fn(&CrawledPage) -> bool) -> usize {
        self.pages.iter().filter(|page| counts(page)).count()
    }
}

impl Output for Crawled {
    const HOW_TO_NARROW: &'static str =
        "Pages with nothing to report were left out. Run it in a shell to see them all.";

    fn summary(&self) -> String {
        let failed = self.count(CrawledPage::has_failed);
        let mut summary = format!("Requested {}, of which {failed} failed.", counted(self.pages.len(), "page"));
        let halted = self.count(|page| page.halted_by.is_some());
        if halted > 0 {
            let way_out = if self.has_session { "" } else { " `session` gets past a sign-in." };
            summary += &format!(" A filter halted {halted} before the action.{way_out}");
        }
        if !self.skipped.is_empty() {
            summary += &format!(" Skipped {}.", self.skipped.len());
        }
        summary
    }

    fn ok(&self) -> bool {
        !self.pages.is_empty() && self.count(CrawledPage::has_failed) == 0
    }

    fn write(&self, text: &mut Text) {
        for page in &self.pages {
            let halted = page.halted_by.as_ref().map(|name| format!(", halted by `{name}`")).unwrap_or_default();
            text.span(if page.has_failed() { Style::Bad } else { Style::Good }, format!("{:3} ", page.status));
            text.span(Style::Plain, &page.url);
            text.line(Style::Faint, format!("  {}{halted}", counted(page.query_count, "query")));
            page.remarks().iter().for_each(|remark| text.quotation(Style::Warning, "    ", remark));
        }
        for Skipped { pattern, reason } in &self.skipped {
            text.span(Style::Warning, "skipped ").line(Style::Plain, format!("{pattern}: {reason}"));
        }
        text.line(if self.ok() { Style::Good } else { Style::Bad }, self.summary());
    }

    fn problems(&self) -> Vec<Problem> {
        self.pages.iter().filter_map(|page| page.exception.as_ref()?.problem()).collect()
    }

    fn abridge(&mut self) {
        if self.pages.iter().any(|page| page.has_failed() || !page.remarks().is_empty()) {
            self.pages.retain(|page| page.has_failed() || !page.remarks().is_empty());
            self.pages.sort_by_key(|page| !page.has_failed());
        }
    }
}
