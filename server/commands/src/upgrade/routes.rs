//! Turns the `addRoute` calls of Wheels 1 into a mapper.

use codegen::template::cfml_string;
use project::text::{TextEdit, indentation};
use rules::steps::V2;
use syntax::{Call, Node, Pair, Span, is_one_of};
use wheels::{Place, Snapshot, Source};

use super::{addresses, cold_route, review::Review, workbench::Workbench};
use crate::{Result, journey::Journey};

const FILE: &str = "config/routes.cfm";
/// A route of Wheels 1 took any verb. These are the two that pages send.
const VERBS: [&str; 2] = ["get", "post"];
const PARAMETERS: [&str; 4] = ["name", "pattern", "controller", "action"];
const DEFAULT_ROUTES: &str = r#".wildcard(method="get,post", mapKey=true)"#;

/// Returns the files that it has changed.
pub fn convert(bench: &mut Workbench, journey: &Journey, review: &mut Review) -> Result<Vec<String>> {
    let snapshot = Snapshot::of(journey.start(&bench.app()?));
    let Some(main) = snapshot.find(FILE).and_then(|path| snapshot.source(&path)).filter(|_| journey.crosses(V2)) else {
        return Ok(Vec::new());
    };
    let has_mapper = main.calls().any(|call| is_one_of(call.name(), &["mapper", "drawRoutes"]));
    let loads_defaults = !has_mapper && snapshot.config().settings.flag("loadDefaultRoutes") != Some(false);
    let (mut converted, mut has_added_routes) = (Vec::new(), false);
    let shadowing = shadowing_routes(&snapshot);
    // routes.cfm may include a file from anywhere.
    let mut paths = snapshot.files_under("config");
    paths.extend(snapshot.routes().all.iter().map(|route| route.origin.place.path.to_string()));
    paths.retain(|path| snapshot.is_own_file(path));
    paths.sort();
    paths.dedup();
    for source in snapshot.sources(&paths) {
        let mut edits = edits(&source, &shadowing, loads_defaults && source.path == main.path);
        has_added_routes |= !edits.is_empty() && !source.has_errors();
        edits.extend(cold_route::edits(&source, review));
        if !edits.is_empty() && !source.has_errors() {
            bench.edit(&source.path, &edits)?;
            converted.push(source.path.to_string());
        }
    }
    if has_added_routes {
        let reason = "Wheels 1 also took PUT and DELETE for each route, and any path that only starts with its pattern. \
                      Add what your clients rely on, and remove the verbs that an action does not need.";
        review.look(FILE, 1, reason);
    }
    Ok(converted)
}

/// In Wheels 1 a route also took longer paths. These routes took some that a later route is written for.
fn shadowing_routes(snapshot: &Snapshot) -> Vec<Place> {
    let routes = snapshot.routes();
    let segments = |path: &str| path.matches('/').count();
    let longer = addresses::of(snapshot).all.into_iter().filter(|it| segments(&it.url) > segments(&it.pattern));
    let mut places = Vec::new();
    for address in longer {
        let place = routes.matching(&address.method, &address.url).map(|found| &found.route.origin.place);
        places.extend(place.filter(|place| !places.contains(*place)).cloned());
    }
    places
}

/// The arguments of a second route, without a name, for all that starts with the pattern.
fn for_longer_paths(call: Call) -> Option<String> {
    let pattern = call.argument("pattern", 1)?.constant().filter(|text| !text.contains(['.', '*']))?;
    let longer = format!("pattern={}", cfml_string(&format!("{}/*rest", pattern.trim_end_matches('/'))));
    let others = named_arguments(call).filter(|(name, _)| !is_one_of(name, &["name", "pattern"]));
    let others = others.map(|(name, value)| format!("{name}={}", value.text()));
    Some(["name=\"\"".into(), longer].into_iter().chain(others).collect::<Vec<_>>().join(", "))
}

fn named_arguments<'a>(call: Call<'a>) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    let name = |position, argument: Pair<'a>| argument.name().or(PARAMETERS.get(position).copied()).unwrap_or_default();
    call.arguments().enumerate().map(move |(position, argument)| (name(position, argument), argument.value()))
}

/// Each run of calls with only comments between them becomes one chain, so conditions and loops keep their meaning.
fn edits(source: &Source, shadowing: &[Place], ends_with_defaults: bool) -> Vec<TextEdit> {
    let adds_routes = |call: &Call| is_one_of(call.name(), &["addRoute", "addDefaultRoutes"]) && call.is_on_self();
    let calls: Vec<_> =
        source.calls().filter(|call| adds_routes(call) && call.is_statement() && is_plain(*call)).collect();
    let runs: Vec<_> = calls
        .chunk_by(|one, next| {
            next.previous_sibling() == Some(one.node())
                && is_tag(*one) == is_tag(*next)
                && is_adjacent(source, *one, *next)
        })
        .collect();
    let last_statement = source.root().children().last();
    let mut edits = Vec::new();
    let mut needs_defaults = ends_with_defaults;
    for run in runs {
        let ends_file = run.last().map(|call| call.node()) == last_statement;
        edits.push(chain(source, run, shadowing, needs_defaults && ends_file));
        needs_defaults &= !ends_file;
    }
    if needs_defaults {
        let chain = mapper(vec![DEFAULT_ROUTES.into()], &["key".into()], "\t");
        edits.push(TextEdit::insert(source.text().len(), format!("\n<cfscript>\n\t{chain}\n</cfscript>\n")));
    }
    edits
}

fn is_plain(call: Call) -> bool {
    call.is_named("addDefaultRoutes") || (!call.has_hidden_arguments() && call.argument("pattern", 1).is_some())
}

fn is_tag(call: Call) -> bool {
    call.file().text()[..call.span().start as usize].trim_end().to_lowercase().ends_with("<cfset")
}

/// The statement with its `;`, or with its `<cfset` and `>`.
fn extent(call: Call) -> Span {
    let (text, span) = (call.file().text(), call.span().range());
    let after = &text[span.end..];
    if is_tag(call) {
        let start = text[..span.start].trim_end().len() - "<cfset".len();
        return Span::new(start, span.end + after.find('>').map_or(0, |at| at + 1));
    }
    let gap = after.len() - after.trim_start().len();
    Span::new(span.start, span.end + if after[gap..].starts_with(';') { gap + 1 } else { 0 })
}

/// Two statements of one parent may still be in two `<cfscript>` blocks.
fn is_adjacent(source: &Source, one: Call, next: Call) -> bool {
    let gap = Span { start: extent(one).end, end: extent(next).start };
    let mut rest = gap.of(source.text()).to_owned();
    comments_in(source, gap).for_each(|comment| rest = rest.replacen(comment, "", 1));
    rest.trim().is_empty()
}

fn comments_in(source: &Source, gap: Span) -> impl Iterator<Item = &str> {
    source.comments().iter().filter(move |comment| gap.contains(**comment)).map(|comment| comment.of(source.text()))
}

fn chain(source: &Source, run: &[Call], shadowing: &[Place], with_defaults: bool) -> TextEdit {
    let whole = Span { start: extent(run[0]).start, end: extent(run[run.len() - 1]).end };
    let (mut lines, mut variables) = (Vec::new(), Vec::new());
    let mut position = whole.start;
    for &call in run {
        for comment in comments_in(source, Span { start: position, end: extent(call).start }) {
            let words = comment.trim_start_matches(['/', '*', '<', '!', '-']).trim_end_matches(['/', '*', '>', '-']);
            lines.extend(words.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| format!("// {line}")));
        }
        position = extent(call).end;
        match call.argument("pattern", 1) {
            Some(pattern) => {
                lines.extend(VERBS.map(|verb| format!(".{verb}({})", arguments(call))));
                if shadowing.contains(&source.place(call.name_span())) {
                    lines.extend(
                        for_longer_paths(call).into_iter().flat_map(|all| VERBS.map(|verb| format!(".{verb}({all})"))),
                    );
                }
                variables.extend(variables_in(pattern));
            }
            None => lines.push(DEFAULT_ROUTES.into()),
        }
    }
    lines.extend(with_defaults.then(|| DEFAULT_ROUTES.into()));
    variables.extend(lines.iter().any(|line| line == DEFAULT_ROUTES).then(|| "key".into()));
    let indent = indentation(source.text(), whole.start as usize);
    let text = match is_tag(run[0]) {
        true => {
            format!("<cfscript>\n{indent}\t{}\n{indent}</cfscript>", mapper(lines, &variables, &format!("{indent}\t")))
        }
        false => mapper(lines, &variables, indent),
    };
    TextEdit { range: whole.range(), text }
}

/// In Wheels 1 a variable took a whole segment, with any dots in it.
fn mapper(mut lines: Vec<String>, variables: &[String], indent: &str) -> String {
    let variables: std::collections::BTreeSet<_> = variables.iter().map(|name| format!("{name}=\"[^/]+\"")).collect();
    if !variables.is_empty() {
        lines.iter_mut().for_each(|line| line.insert(0, '\t'));
        lines.insert(0, format!(".constraints({})", Vec::from_iter(variables).join(", ")));
        lines.push(".end()".into());
    }
    let body: String = lines.iter().map(|line| format!("{indent}\t{line}\n")).collect();
    format!("mapper()\n{body}{indent}.end();")
}

fn variables_in(pattern: Node) -> Vec<String> {
    let text = pattern.as_str().map(|string| string.value()).unwrap_or_default();
    let before_format = text.split('.').next().unwrap_or_default();
    let names = before_format.split('/').filter_map(|segment| segment.strip_prefix('[')?.strip_suffix(']'));
    names
        .filter(|name| project::is_identifier(name) && !is_one_of(name, &["controller", "action"]))
        .map(String::from)
        .collect()
}

fn arguments(call: Call) -> String {
    let mut all = Vec::new();
    for (name, value) in named_arguments(call) {
        let text = if is_one_of(name, &["pattern"]) { pattern(value) } else { value.text().into() };
        all.push(format!("{name}={text}"));
    }
    // Wheels 4 throws when it builds a link to the action of a route that has no name at all.
    if call.argument("name", 0).is_none() {
        all.insert(0, "name=\"\"".into());
    }
    all.join(", ")
}

/// In Wheels 1 a format could be left out, and `*` took every path.
fn pattern(value: Node) -> String {
    let Some(string) = value.as_str().filter(|string| string.is_literal()) else { return value.text().into() };
    let new = match string.raw_content().split_once('.') {
        Some((path, format)) => format!("{path}(.{format})"),
        None if string.raw_content() == "*" => "*path".into(),
        None => return value.text().into(),
    };
    value.text().replacen(string.raw_content(), &new, 1)
}
