use crate::{
    built_ins::{has_hidden_options, is_statement, option, owner_of},
    prelude::*,
    words::count_word,
};

pub const RULE: Rule = Rule {
    name: "leftover-dump",
    severity: Severity::Warning,
    doc: "A dump from debugging is still in the code, or an `abort` cuts off the code after it. Dumps to the console, \
          a file or a mail are left alone, as are those in specs and error pages, and those under a test of the \
          environment or of a debug switch. Plain text that is dumped without an `abort` gets one hint in a file.",
    example: Example {
        within: "action",
        wrong: "WriteDump(params); abort;\nrenderText(\"ok\");",
        right: "renderText(\"ok\");",
    },
    check,
    ..Rule::DEFAULT
};

/// A condition with one of these words keeps the dump from ordinary visitors.
const SWITCHES: &[&str] = &[
    "environment",
    "development",
    "debug",
    "debugging",
    "debugMode",
    "isDebug",
    "isDebugMode",
    "isDev",
    "isDevelopment",
    "isLocalHost",
    "dump",
    "verbose",
    "showDebugInformation",
    "showErrorInformation",
];

fn check(check: &Check, found: &mut Findings) {
    if check.kind == FileKind::Test || check.source.path.to_ascii_lowercase().ends_with("/onerror.cfm") {
        return;
    }
    // A script that is run by hand reports its result with dumps.
    let is_script = check.kind == FileKind::Other && check.source.component().is_none();
    let mut has_hint = false;
    let dumps = check.built_in_tags(&["dump"]).chain(check.built_in_calls(&["writeDump"]).map(Call::node));
    for dump in dumps.filter(|dump| goes_to_page(*dump) && !is_deliberate(*dump)) {
        let stops = option(dump, "abort").is_some_and(|it| it.boolean() != Some(false))
            || following(dump).find(|next| !is_dump(*next)).is_some_and(is_abort);
        if is_script && !stops {
            continue;
        }
        if stops {
            found.add(dump.name_span(), "This dumps a value and stops the request. Remove it and its `abort`.");
        } else if !dumped(dump).is_some_and(|value| matches!(value.unquoted().kind(), Kind::String | Kind::Concat)) {
            found.add(dump.name_span(), "This dumps a value into the page, where any visitor sees it. Remove it.");
        } else if !std::mem::replace(&mut has_hint, true) {
            let message = "This dumps text into the page. `WriteLog` keeps it from visitors.";
            found.add(dump.name_span(), message).lower_unless(false, Severity::Hint);
        }
    }
    for abort in check.built_in_tags(&["abort"]).filter(|abort| cuts_off_code(*abort) && !is_deliberate(*abort)) {
        found.add(abort.name_span(), "This `abort` always stops the request, so the code after it never runs.");
    }
}

fn dumped(dump: Node<'_>) -> Option<Node<'_>> {
    option(dump, "var").or_else(|| dump.as_call()?.positional(0)).or_else(|| Some(dump.attributes().next()?.value()))
}

fn goes_to_page(dump: Node) -> bool {
    let output = option(dump, "output").or_else(|| dump.as_call()?.positional(1).filter(|it| it.boolean().is_none()));
    output.is_none_or(|output| output.constant().is_some_and(|it| it.eq_ignore_ascii_case("browser")))
        && !has_hidden_options(dump)
        && !dump.ancestors().any(|outer| is_one_of(outer.name(), &["savecontent", "mail", "silent"]))
}

fn is_deliberate(node: Node) -> bool {
    let is_switch = |condition: Node| SWITCHES.iter().any(|word| count_word(condition.text(), word) > 0);
    let owner = owner_of(node);
    owner.is_named("onError")
        || node.ancestors().filter_map(|outer| outer.child(Role::Condition)).any(is_switch)
        || is_helper_for_dumping(owner)
}

/// A function that takes a value, and does nothing but dump it and stop.
fn is_helper_for_dumping(owner: Node) -> bool {
    owner.as_function().is_some_and(|function| {
        let mut statements = function.body().into_iter().flat_map(Node::children);
        function.parameters().next().is_some()
            && statements.all(|it| is_dump(it) || is_abort(it) || matches!(it.kind(), Kind::If | Kind::Parameter))
    })
}

fn cuts_off_code(abort: Node) -> bool {
    let does_work = |next: Node| matches!(next.kind(), Kind::Assign | Kind::Call | Kind::If | Kind::Loop | Kind::Try);
    let siblings = abort.parent().into_iter().flat_map(Node::children);
    // The dump before it has the finding.
    let follows_dump = siblings.take_while(|sibling| *sibling != abort).last().is_some_and(is_dump);
    is_statement(abort) && !follows_dump && option(abort, "showError").is_none() && following(abort).any(does_work)
}

/// The later statements of the node's block.
fn following(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let siblings = node.parent().into_iter().flat_map(|parent| parent.children_in(Role::Item));
    siblings.skip_while(move |sibling| *sibling != node).skip(1)
}

fn is_dump(node: Node) -> bool {
    matches!(node.kind(), Kind::Tag | Kind::Call) && is_one_of(node.name(), &["dump", "writeDump"])
}

fn is_abort(node: Node) -> bool {
    is_one_of(node.name(), &["abort", "cfabort"])
}
