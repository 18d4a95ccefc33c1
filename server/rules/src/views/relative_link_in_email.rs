use std::collections::BTreeSet;

use wheels::Snapshot;

use crate::{
    prelude::*,
    requests::{Sender, path_of},
};

pub const RULE: Rule = Rule {
    name: "relative-link-in-email",
    severity: Severity::Warning,
    doc: "An email has a link without a host, which a mail program cannot open. `URLFor` and `linkTo` need \
          `onlyPath=false` in a template of `sendEmail`, in its arguments and in `cfmail`.",
    example: Example {
        within: "action",
        wrong: r#"sendEmail(template="run", from="a@example.com", to="b@example.com", subject="Hi", link=URLFor(route="posts"));"#,
        right: r#"sendEmail(template="run", from="a@example.com", to="b@example.com", subject="Hi", link=URLFor(route="posts", onlyPath=false));"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let is_email = std::cell::LazyCell::new(|| is_email(check));
    for call in check.framework_calls(&["URLFor", "linkTo"]).filter(|call| gives_only_path(*call)) {
        let is_sent = call.argument_of().is_some_and(|(outer, ..)| outer.is_named("sendEmail"))
            || (is_printed_alone(call) && (call.is_inside_tag("mail") || *is_email));
        if is_sent && !check.changes_default(call.name(), "onlyPath") {
            let last = call.arguments().last().filter(|last| !last.is_positional() && call.named("onlyPath").is_none());
            found
                .add(call.name_span(), "This link has no host, so it does not work in an email. Pass `onlyPath=false`.")
                .fix(last.map(|last| Fix::likely("Add `onlyPath=false`").insert(last.span().end, ", onlyPath=false")));
        }
    }
    let links = check.requests().iter().filter(|it| it.sender == Sender::Link && it.url.starts_with('/'));
    for link in links.filter(|link| *is_email && path_of(&link.url).is_some()) {
        found.add(
            link.span(check.page()),
            "This link has no host, so it does not work in an email. Write the whole address.",
        );
    }
}

fn gives_only_path(call: Call) -> bool {
    call.named("onlyPath").is_none_or(|value| value.boolean() == Some(true))
        && call.named("href").is_none()
        && !call.has_hidden_arguments()
}

/// In `https://example.com#URLFor()#` and `#host##URLFor()#` the host stands before it.
fn is_printed_alone(call: Call) -> bool {
    call.parent().filter(|parent| parent.kind() == Kind::Output).is_some_and(|output| {
        let before = &call.file().text()[..output.span().start as usize];
        call.is_named("linkTo") || before.ends_with(|letter: char| letter.is_whitespace() || "\"'>(".contains(letter))
    })
}

fn is_email(check: &Check) -> bool {
    check.is_template()
        && check.snapshot.derive_stable("", Emails::of_app).0.contains(&*check.source.path)
        && !check.page().elements().any(|element| element.is("base"))
}

/// The templates and layouts that `sendEmail` is given.
#[derive(PartialEq)]
struct Emails(BTreeSet<String>);

impl Emails {
    fn of_app(snapshot: &Snapshot, _: &str) -> Self {
        let views = format!("{}/", snapshot.config().views);
        let senders = snapshot.files().into_iter().filter(|path| !path.starts_with(&views));
        Self(senders.flat_map(|path| snapshot.derive_stable(&path, Self::of_file).0.clone()).collect())
    }

    fn of_file(snapshot: &Snapshot, path: &str) -> Self {
        let source = snapshot.source(path);
        let mut paths = BTreeSet::new();
        for call in source.iter().flat_map(|source| source.calls()).filter(|call| call.is_named("sendEmail")) {
            let kind = snapshot.kind_of(path);
            let lists = [call.argument("template", 0), call.named("templates"), call.named("layout")];
            for list in lists.into_iter().flatten().filter_map(Node::constant).filter(|_| kind != FileKind::Test) {
                let controller = kind.controller().unwrap_or_default();
                paths.extend(list.split(',').map(|name| snapshot.template_path(controller, name.trim())));
            }
        }
        Self(paths)
    }
}
