//! Adds a call to the mapper chain in `config/routes.cfm`.

use project::{
    App, Folder,
    plan::Plan,
    text::{TextEdit, indentation, line_start},
};
use registry::{Code, Error, Result};
use syntax::{Call, File, Node, Span};

use crate::{
    route_scopes::{self, Scope, opens_block},
    template::cfml_string,
};

const MARKER: &str = "CLI-Appends-Here";

/// Plans to add `call`, inside these namespaces. Where the app has a block with middleware for their path, it goes there.
pub fn plan_call(plan: &mut Plan, namespaces: &[String], call: String, app: &App) -> Result<()> {
    let path: Vec<_> = namespaces.iter().map(|name| name.to_lowercase()).collect();
    plan_at(plan, &path, None, app, |scope| {
        let (outer, inner) = path.split_at(scope.map_or(0, |scope| scope.path.len()));
        let call =
            inner.iter().rfold(call.clone(), |call, name| format!("namespace({}).{call}.end()", cfml_string(name)));
        let Some(scope) = scope else { return Ok(call) };
        let Some(package) = outer.strip_prefix(scope.package.as_slice()) else {
            return Err(outside_package(scope));
        };
        // The block may give only the path. The route's name and its controller's folder need their prefixes too.
        let name = if scope.name.is_empty() { outer.concat() } else { String::new() };
        let lacking = [("name", name), ("package", package.join("."))].into_iter().filter(|(_, text)| !text.is_empty());
        let lacking: Vec<_> = lacking.map(|(key, text)| format!("{key}={}", cfml_string(&text))).collect();
        Ok(if lacking.is_empty() { call } else { format!("scope({}).{call}.end()", lacking.join(", ")) })
    })
}

pub fn outside_package(scope: &Scope) -> Error {
    let (path, package) = (scope.path.join("/"), scope.package.join("/"));
    let message = format!("The routes under /{path} have middleware, and lead to the controllers in {package}.");
    Error::new(Code::Conflict, message, "Use a controller in that folder, or another address.")
}

/// Plans to add the call that `write` gives for the block that guards `path`, before the call at the offset `before`.
pub fn plan_at(
    plan: &mut Plan,
    path: &[String],
    before: Option<u32>,
    app: &App,
    write: impl Fn(Option<&Scope>) -> Result<String>,
) -> Result<()> {
    let usual = app.path_in(Folder::Config, "routes.cfm");
    let no_place = |call: &str| {
        let message = format!("{usual} is missing, does not parse, or has no unconditional mapper() chain.");
        Error::new(Code::Conflict, message, format!("Add this by hand, before any wildcard: .{call}"))
    };
    let Some(routes) = app.find(&usual) else { return Err(no_place(&write(None)?)) };
    let file = plan.read(&routes)?;
    let parsed = syntax::parse(file.text(), syntax::Dialect::Page);
    let scope = route_scopes::guarding(&parsed, path).filter(|_| !parsed.has_errors());
    let call = write(scope.as_ref())?;
    let gaps = match &scope {
        Some(scope) if opens_block(scope.opener) => Some(gaps(scope.opener, -1)),
        Some(scope) => route_scopes::chains_in_callback(scope.opener).first().map(|first| gaps(*first, 0)),
        None => outermost_gaps(&parsed),
    };
    let mut gaps = gaps.unwrap_or_default();
    gaps.retain(|gap| before.is_none_or(|before| gap.span().end <= before));
    let edit = insertion_among(&parsed, &gaps, &call).ok_or_else(|| no_place(&call))?;
    Ok(plan.edit(&routes, &file, &[edit])?)
}

/// The edit that adds `call` outside any block and before whatever would shadow it, if there is such a place.
pub fn insertion(file: &File, call: &str) -> Option<TextEdit> {
    insertion_among(file, &outermost_gaps(file)?, call)
}

fn outermost_gaps(file: &File) -> Option<Vec<Gap<'_>>> {
    let mappers = file.calls().filter(|call| call.is_named("mapper") && call.is_on_self() && !call.is_conditional());
    let chains: Vec<_> = mappers.filter(|_| !file.has_errors()).map(|mapper| gaps(mapper, 0)).collect();
    let has_catch_all = |gaps: &Vec<Gap>| gaps.last().and_then(|gap| gap.next).is_some_and(catches_all);
    let chosen = chains.iter().position(has_catch_all).unwrap_or(0);
    chains.into_iter().nth(chosen)
}

fn insertion_among(file: &File, gaps: &[Gap], call: &str) -> Option<TextEdit> {
    let text = file.text();
    let markers = file.comments().iter().filter(|comment| comment.of(text).contains(MARKER));
    let mut markers = markers.filter(|marker| gaps.iter().any(|gap| gap.span().contains(**marker)));
    match markers.find(|marker| opens_line(text, marker.start as usize)) {
        Some(marker) => {
            let start = marker.start as usize;
            Some(TextEdit::insert(line_start(text, start), format!("{}.{call}\n", indentation(text, start))))
        }
        None => gaps.last().map(|gap| gap.insertion(file, call)),
    }
}

/// The place between two calls of a chain.
struct Gap<'a> {
    previous: Call<'a>,
    next: Option<Call<'a>>,
}

/// The gaps outside any further block, up to the first route that catches every address or the end of the block.
/// With a `depth` of -1, they are those inside the block that `first` opens.
fn gaps(first: Call<'_>, mut depth: i32) -> Vec<Gap<'_>> {
    let mut gaps = Vec::new();
    for previous in std::iter::successors(Some(first), |call| call.next_in_chain()) {
        depth += i32::from(opens_block(previous)) - i32::from(previous.is_named("end"));
        let next = previous.next_in_chain();
        if depth == 0 {
            gaps.push(Gap { previous, next });
            if next.is_some_and(|next| next.is_named("end") || catches_all(next)) {
                break;
            }
        }
    }
    gaps
}

fn catches_all(call: Call) -> bool {
    // Such a block leaves the paths inside it as they are.
    if call.is_named("constraints") {
        return gaps(call, -1).last().and_then(|gap| gap.next).is_some_and(catches_all);
    }
    let pattern = call.named("pattern").and_then(Node::constant);
    call.is_named("wildcard") || pattern.is_some_and(|pattern| pattern.trim_start_matches('/').starts_with(['[', '*']))
}

fn opens_line(text: &str, offset: usize) -> bool {
    text[line_start(text, offset)..offset].trim().is_empty()
}

impl Gap<'_> {
    fn span(&self) -> Span {
        let start = self.previous.span().end;
        Span { start, end: self.next.map_or(start, |next| next.name_span().start) }
    }

    // A line of its own goes after the previous call, so that comments stay with the call that they stand above.
    fn insertion(&self, file: &File, call: &str) -> TextEdit {
        let (text, gap) = (file.text(), self.span().range());
        let line_end = text[gap.clone()].find(['\r', '\n']).map(|at| gap.start + at);
        let is_outside_comments =
            |at: &usize| !file.comments().iter().any(|comment| comment.range().contains(&(at + 1)));
        let next_opens_line = text[line_start(text, gap.end)..gap.end].trim() == ".";
        let Some(line_end) = line_end.filter(is_outside_comments).filter(|_| next_opens_line) else {
            return TextEdit::insert(gap.start, format!(".{call}"));
        };
        let indent = match self.next.is_some_and(|next| next.is_named("end")) {
            true if self.previous.is_named("mapper") || opens_block(self.previous) => {
                format!("{}\t", indentation(text, gap.start))
            }
            true => indentation(text, self.previous.name_span().start as usize).into(),
            false => indentation(text, gap.end).into(),
        };
        TextEdit::insert(line_end, format!("\n{indent}.{call}"))
    }
}

#[cfg(test)]
mod tests {
    use project::text::TextFile;
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn inserted(code: &str) -> Option<String> {
        let file = TextFile::new(format!("<cfscript>{code}</cfscript>").into());
        let edit = insertion(&syntax::parse(file.text(), syntax::Dialect::Page), "NEW()")?;
        Some(String::from_utf8(file.edited(&[edit])).unwrap().replace("<cfscript>", "").replace("</cfscript>", ""))
    }

    #[test]
    fn goes_before_whatever_would_shadow_it() {
        for expected in [
            "mapper()\n\t.NEW()\n\t// CLI-Appends-Here\n\t.get('a')\n\t.wildcard()\n.end();",
            "mapper()\r\n  .get('a') // a\r\n  .NEW()\r\n  // the rest\r\n  .WildCard()\r\n  // CLI-Appends-Here\r\n.end();",
            "mapper()\n\t.namespace('a')\n\t\t// CLI-Appends-Here\n\t\t.wildcard()\n\t.end()\n\t.NEW()\n.end();",
            "mapper().resources('a', true).resources('b').end().NEW().get(pattern='*x', to='a##b').end();",
            "mapper().get('a').end(); mapper().NEW().wildcard().end();",
            "/* mapper().wildcard() */ map = mapper().NEW(); map.wildcard().end();",
            "mapper()\n\t.NEW()\n.end();",
        ] {
            let line =
                ["\r\n  .NEW()", "\n\t.NEW()", ".NEW()"].into_iter().find(|line| expected.contains(line)).unwrap();
            assert_eq!(inserted(&expected.replace(line, "")).as_deref(), Some(expected));
        }
    }

    #[test]
    fn has_no_place_in_code_that_it_cannot_follow() {
        for code in ["addRoute(name='a');", "if (x) { mapper().end(); }", "mapper().get(\"a).end();"] {
            assert_eq!(inserted(code), None, "{code}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_call_joins_the_chain_before_the_wildcard(
            links in "((\n\t| |\r\n| // CLI-Appends-Here\n| /\\* a\nb \\*/){0,2}\\.(get\\('a'\\)|wildcard\\(\\)|api\\(\\)\\.end\\(\\))){0,5}",
        ) {
            let edited = inserted(&format!("mapper(){links}\n.end();")).unwrap();
            let file = syntax::parse(&format!("<cfscript>{edited}</cfscript>"), syntax::Dialect::Page);
            let names: Vec<_> = file.calls().next().unwrap().chain().iter().map(|call| call.name()).collect();
            let position = names.iter().position(|name| *name == "NEW").unwrap();
            prop_assert!(!file.has_errors() && !names[..position].contains(&"wildcard") && names[position - 1] != "api");
        }
    }
}
