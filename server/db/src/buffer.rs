//! An editor's text of a file.

use std::sync::{Arc, OnceLock};

use crate::Source;

/// It is parsed when it is first asked for, which a text that the next edit replaces may never be.
pub(crate) struct Buffer {
    text: Box<str>,
    source: OnceLock<Arc<Source>>,
}

impl Buffer {
    pub fn unparsed(text: &str) -> Arc<Self> {
        Arc::new(Self { text: text.into(), source: OnceLock::new() })
    }

    pub fn parsed(source: Arc<Source>) -> Arc<Self> {
        Arc::new(Self { text: source.text().into(), source: source.into() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn source(&self, path: &str) -> &Arc<Source> {
        self.source.get_or_init(|| Arc::new(Source::new(path, &self.text)))
    }

    #[cfg(test)]
    pub fn is_parsed(&self) -> bool {
        self.source.get().is_some()
    }
}
