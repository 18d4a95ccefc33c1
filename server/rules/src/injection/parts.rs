//! Where in a text a visitor's words get in.

use semantic::{Hazard, Taint, computed_parts};

use crate::prelude::*;

/// The computed parts of a text through which a visitor's text gets into it. The text may be built in steps.
pub(super) fn tainted_parts<'a>(check: &Check<'a>, text: Node<'a>, hazard: Hazard) -> Vec<(Node<'a>, Taint)> {
    // A spec makes up its own requests. And the whole text may have been checked after it was built.
    if check.kind == FileKind::Test || check.taint(text, hazard).is_none() {
        return Vec::new();
    }
    let is_built = |origin: &Node| matches!(origin.kind(), Kind::String | Kind::Concat);
    let built = check.origins(text).into_iter().filter(is_built).flat_map(|origin| computed_parts(origin, hazard));
    let tainted = |part: Node<'a>| Some((part, check.taint(part, hazard)?));
    let mut parts: Vec<_> = built.filter_map(tainted).collect();
    // A search for one word in five columns is one mistake.
    parts.dedup_by(|(later, _), (first, _)| {
        later.parent().and_then(Node::parent) == first.parent().and_then(Node::parent) && later.text() == first.text()
    });
    if parts.is_empty() { Vec::from_iter(tainted(text.unquoted())) } else { parts }
}
