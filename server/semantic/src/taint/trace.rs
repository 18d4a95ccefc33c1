//! The way that a visitor's text takes, in words.

use syntax::{Kind, Node, Span};
use wheels::Located;

use crate::{
    Analysis,
    analysis::{
        flow::{CallSite, Link, Point},
        taint_memo::{State, Way},
    },
    body::{Assigned, Key, Keys},
};

/// Of a longer way, the start and the end are shown.
const MOST_SHOWN: usize = 12;
/// A way is not read further than this. Its source is then not named.
const MOST_READ: usize = 512;

impl Analysis<'_> {
    pub(super) fn trace_from(&self, mut state: State) -> Taint {
        let ways = self.search.taint.ways.borrow();
        let (mut trace, mut source) = (Vec::new(), None);
        let mut is_stored = false;
        for _ in 0..MOST_READ {
            if let Point::Expression(node) = state.site.point {
                source = Some((state.site, node, trace.len()));
            }
            trace.extend(self.in_file(state.site.file, |file| file.write_note(state)));
            match ways.get(&state) {
                Some(&Way::Next(next, link)) => {
                    trace.extend(self.link_note(link));
                    state = next;
                }
                last => {
                    is_stored = matches!(last, Some(Way::Stored));
                    break;
                }
            }
        }
        let named = source.filter(|_| !matches!(ways.get(&state), Some(Way::Next(..))));
        let named = named.and_then(|(site, node, steps)| {
            // From the last expression on, the way leads only through the request's own scope.
            trace.truncate(steps);
            self.in_file(site.file, |file| Some(file.source_note(file.source.node(node)?, site.keys, is_stored)))
        });
        let (source, note) = named.map_or(("a request value".into(), None), |(text, note)| (text, Some(note)));
        trace.extend(note);
        trace.reverse();
        if trace.len() > MOST_SHOWN {
            trace.drain(MOST_SHOWN / 2..trace.len() - MOST_SHOWN / 2);
        }
        Taint { source, is_stored, trace }
    }

    fn note(&self, span: Span, text: String) -> Located {
        Located { text, place: self.source.place(span) }
    }

    fn source_note(&self, node: Node, keys: Keys, is_stored: bool) -> (String, Located) {
        let node = node.children().next().filter(|_| node.kind() == Kind::Pair).unwrap_or(node);
        let is_short = node.text().len() <= 60 && !node.text().contains('\n');
        let mut text = if is_short { node.text() } else { node.name() }.to_owned();
        if let Some(Key::Named(key)) = keys.first() {
            text = format!("{text}.{}", key.as_str());
        }
        let origin = if is_stored { "is stored text" } else { "comes from the request" };
        let note = self.note(node.span(), format!("`{text}` {origin}"));
        (text, note)
    }

    /// Only a write that the text goes into, and not one that it passes by.
    fn write_note(&self, state: State) -> Option<Located> {
        let write = self.write_at(state.site)?;
        let Some(Way::Next(next, _)) = self.search.taint.ways.borrow().get(&state).copied() else { return None };
        let name = write.span.of(self.source.text());
        let verb = if matches!(write.assigned, Assigned::Argument(_)) { "arrives as" } else { "goes into" };
        matches!(next.site.point, Point::Expression(_)).then(|| self.note(write.span, format!("It {verb} `{name}`")))
    }

    fn link_note(&self, link: Link) -> Option<Located> {
        let (CallSite { file, node }, verb) = match link {
            Link::Returned(call) => (call, "comes back from"),
            Link::Passed(call) => (call, "is passed to"),
            _ => return None,
        };
        self.in_file(file, |file| {
            let call = file.source.node(node)?;
            Some(file.note(call.name_span(), format!("It {verb} `{}`", call.name())))
        })
    }
}

#[derive(Debug, Clone)]
pub struct Taint {
    /// The expression that brings the text in, such as `params.q`.
    pub source: String,
    /// Whether it is a column's text, and not a value of this request.
    pub is_stored: bool,
    /// What happens to it on the way, from its source on.
    pub trace: Vec<Located>,
}
