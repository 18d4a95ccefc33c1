use std::sync::LazyLock;

use semantic::Callee;
use wheels::Api;

use crate::{
    prelude::*,
    usage::{self, Use},
};

pub const RULE: Rule = Rule {
    name: "unknown-function",
    doc: "A call names a function that neither CFML, this version of Wheels, a plugin nor the app has. \
          It is a warning when Wheels is not installed in the app.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#timeAgoInWord(post.createdAt)#</cfoutput>"##,
        right: r##"<cfoutput>#timeAgoInWords(post.createdAt)#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

/// How the functions of Lucee's extensions and of other engines start.
const OTHER_ENGINES: &str = "$ cf super image spreadsheet orm entity encodefor decodefor decodefrom esapi canonicalize \
    pdf ispdf isimage isspreadsheet isddx getsafehtml issafehtml sanitizehtml s3 store ws ajax cache bx box json \
    dotnet generate verify getvfs getk2 getcpu queryget querykey structis arraypart stringeach argon bcrypt scrypt";

static NEWEST: LazyLock<Api> = LazyLock::new(|| Api::embedded(4));

fn check(check: &Check, found: &mut Findings) {
    in_plain_component(check, found);
    let is_checked = check.runs_in_controller() || matches!(check.kind, FileKind::Model(_) | FileKind::Migration);
    let is_included_elsewhere = check.source.component().is_none() && !check.runs_in_controller();
    if !is_checked || is_included_elsewhere || !check.trusts_api() {
        return;
    }
    let lucee = lucee::Reference::embedded();
    for call in check.source.calls().filter(|call| call.receiver().is_none() && !call.name().is_empty()) {
        let name = call.name();
        if !matches!(check.callee(call), Callee::Unknown)
            || lucee.function(name).is_some()
            || lucee.tag(name).is_some_and(|_| !is_one_of(name, &["input", "form", "select", "table", "textarea"]))
            || OTHER_ENGINES.split_whitespace().any(|start| name.to_lowercase().starts_with(start))
            || super::removed_function::is_removed(name)
            || may_exist(check, name)
        {
            continue;
        }
        let classes = check.classes();
        let own = classes.iter().flat_map(|class| class.functions()).map(|function| function.name());
        let framework = check.api.functions.iter().filter(|function| check.kind.scopes().contains(&function.scope));
        let known =
            own.chain(framework.map(|it| it.name.as_str())).chain(lucee.functions().iter().map(|it| it.spelling()));
        let message = match NEWEST.function(check.kind.scopes(), name) {
            Some(_) => format!("`{name}` is not in this app's version of Wheels."),
            None if !check.api.named(name).is_empty() => format!("The Wheels function `{name}` is not available here."),
            None => format!("There is no function `{name}`."),
        };
        let meant = nearest(name, known).filter(|_| check.api.named(name).is_empty());
        found.add(call.name_span(), message).lower_unless(check.api.complete, Severity::Warning).suggest(name, meant);
    }
}

/// Wheels adds its functions to models and controllers, and not to the app's other components.
fn in_plain_component(check: &Check, found: &mut Findings) {
    let is_library = ["app/lib/", "app/services/", "app/mailers/"].iter().any(|it| check.source.path.starts_with(it));
    if !is_library || check.source.component().is_none_or(|component| component.extends().is_some()) {
        return;
    }
    let takes_in = |node: Node| {
        let is_whole = node.is_identifier("variables") && !node.parent().is_some_and(|it| it.kind() == Kind::Member);
        is_whole || node.included_template().is_some()
    };
    let name = check.source.path.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
    // The file may be the parent of another component, or be mixed into one.
    let is_borrowed = || {
        let files = check.snapshot.files();
        name.to_lowercase().contains("mixin")
            || files.iter().any(|path| check.snapshot.class(path).lineage[1..].contains(&check.source.path))
    };
    let usage = usage::Usage::of(check.snapshot, &check.source.path);
    for call in check.source.calls().filter(|call| call.receiver().is_none() && call.is_named("model")) {
        if !usage.has("model", &[Use::Defined, Use::Assigned])
            && !check.source.root().descendants().any(takes_in)
            && !is_borrowed()
        {
            found
                .add(call.name_span(), "A plain component has no `model`. Call `application.wo.model`.")
                .lower_unless(false, Severity::Warning)
                .fix(Fix::likely("Call it on `application.wo`").insert(call.span().start, "application.wo."));
        }
    }
}

fn may_exist(check: &Check, name: &str) -> bool {
    let is_model = matches!(check.kind, FileKind::Model(_));
    let classes = check.classes();
    let is_foreign =
        |base: &String| !is_one_of(base, &["wheels.Model", "wheels.Controller", "wheels.migrator.Migration"]);
    let is_plain_component = check.source.component().is_some() && classes[0].base.as_ref().is_none_or(is_foreign);
    let is_accessor = || {
        let property = name.get(3..).filter(|_| is_one_of(&name[..3], &["get", "set"]));
        check.source.component().is_some_and(|it| it.properties().any(|it| Some(it.name()) == property))
    };
    let is_own_controller_sure = check.own_controller().is_some_and(|owner| owner.certain)
        && matches!(check.kind, FileKind::Controller(_) | FileKind::View { .. });
    let can_reach = |kind: &FileKind| match kind {
        FileKind::Test | FileKind::Migration => false,
        FileKind::Model(_) => is_model,
        FileKind::Controller(_) if is_own_controller_sure => false,
        other => other.controller().is_none() && !matches!(other, FileKind::Helpers { .. }) || !is_model,
    };
    is_plain_component
        || !check.snapshot.mixins().complete
        || classes.iter().any(|class| !class.complete)
        || is_accessor()
        || usage::Usage::of(check.snapshot, &check.source.path).has(name, &[Use::Assigned])
        || usage::anywhere(check.snapshot, name, &[Use::Defined], can_reach)
        || is_set_to_a_function(check, name)
}

/// A variable that holds a function can be called like one.
fn is_set_to_a_function(check: &Check, name: &str) -> bool {
    let in_reach = |kind: &FileKind| !matches!(kind, FileKind::Test | FileKind::Migration | FileKind::Model(_));
    usage::anywhere(check.snapshot, name, &[Use::Assigned], in_reach) && !name.eq_ignore_ascii_case("label")
}
