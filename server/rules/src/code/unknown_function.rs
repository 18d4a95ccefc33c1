use std::{cell::LazyCell, sync::LazyLock};

use semantic::{Callee, Summary, Use};
use wheels::Api;

use super::borrowing;
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-function",
    doc: "A call names a function that neither CFML, this version of Wheels, a plugin nor the app has, or one that \
          this kind of file does not have, such as `sendEmail` in a model, a job or a plain component. \
          It is a warning when Wheels is not installed in the app.",
    example: Example {
        within: "view",
        wrong: r##"<cfoutput>#timeAgoInWord(post.createdAt)#</cfoutput>"##,
        right: r##"<cfoutput>#timeAgoInWords(post.createdAt)#</cfoutput>"##,
    },
    check,
    ..Rule::DEFAULT
};

static NEWEST: LazyLock<Api> = LazyLock::new(Api::newest);

/// All that `wheels.Job` gives its children.
const JOB_FUNCTIONS: &[&str] = &[
    "config",
    "enqueue",
    "enqueueAt",
    "enqueueIn",
    "init",
    "perform",
    "processQueue",
    "purgeCompleted",
    "queueStats",
    "retryFailed",
];

/// Whose functions the code of a file can call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Host {
    /// A controller with its views, a model or a migration.
    Wheels,
    /// A component that Wheels adds nothing to.
    Plain,
    Job,
    /// An event such as `onrequeststart.cfm`, which has the global functions.
    Event,
    /// A global function, which runs in whatever calls it.
    Any,
    /// The source does not show what runs the file.
    Unknown,
}

fn check(check: &Check, found: &mut Findings) {
    let host = LazyCell::new(|| host(check));
    // On a model, `this.name()` is a method like any other.
    let is_own_call = |call: &Call| call.receiver().is_none() || (call.is_on_self() && check.own_model().is_none());
    for call in check.source.calls().filter(is_own_call) {
        let name = call.name();
        let is_resolved = name.is_empty()
            || is_built_in(call)
            || match check.callee(call) {
                Callee::Unknown => false,
                Callee::Framework(_) => !matches!(*host, Host::Plain | Host::Job),
                _ => true,
            };
        if is_resolved || super::removed_function::is_removed(name) || check.is_expected_to_fail(call.node()) {
            continue;
        }
        match *host {
            _ if is_set_nearby(check, call) => {}
            Host::Plain | Host::Job => in_plain_component(check, call, *host, found),
            Host::Wheels if check.original_named(name, check.kind.scopes()).is_some() => original(check, call, found),
            host => report(check, call, host, presence(check, call, host), found),
        }
    }
}

fn is_built_in(call: Call) -> bool {
    // Lucee runs a tag that is called without its `cf`. With these names, a view helper was meant.
    let is_tag =
        || lucee::is_tag(call.name()) && !is_one_of(call.name(), &["input", "form", "select", "table", "textarea"]);
    call.receiver().is_none() && (lucee::is_built_in(call.name()) || is_tag())
}

fn host(check: &Check) -> Host {
    let class = &check.classes()[0];
    let extends = |bases: &[&str]| class.base.as_ref().is_some_and(|base| is_one_of(base, bases));
    let is_component = check.source.component().is_some();
    let is_wheels = extends(&["wheels.Model", "wheels.Controller", "wheels.migrator.Migration"]);
    let is_plain = !class.may_be_of_wheels();
    match check.kind {
        FileKind::Model(_) | FileKind::Controller(_) | FileKind::Migration if is_wheels => Host::Wheels,
        FileKind::Other if is_component && is_plain => Host::Plain,
        FileKind::Other if extends(&["wheels.Job"]) && !check.is_past_4_0() => Host::Job,
        _ if is_component => Host::Unknown,
        _ if check.runs_in_controller() => Host::Wheels,
        FileKind::Event if is_event(&check.source.path) => Host::Event,
        FileKind::Event | FileKind::Global => Host::Any,
        _ => Host::Unknown,
    }
}

fn is_event(path: &str) -> bool {
    const EVENTS: &[&str] = &[
        "onabort",
        "onapplicationend",
        "onapplicationstart",
        "onerror",
        "onmaintenance",
        "onmissingtemplate",
        "onrequestend",
        "onrequeststart",
        "onsessionend",
        "onsessionstart",
    ];
    path.rsplit('/').next().and_then(|file| file.split('.').next()).is_some_and(|name| is_one_of(name, EVENTS))
}

/// A variable or a parameter of the file or of its component, or a method that the component makes up.
fn is_set_nearby(check: &Check, call: Call) -> bool {
    let (name, classes) = (call.name(), check.classes());
    classes[0].lineage.iter().any(|path| Summary::of(check.snapshot, path).has(name, &[Use::Assigned]))
        || classes.iter().any(|class| check.has_accessor(class, name))
        || (call.receiver().is_some() && classes[0].function("onMissingMethod").is_some())
}

fn presence(check: &Check, call: Call, host: Host) -> Presence {
    let name = call.name();
    let is_in_any_host = || {
        let scopes = [ApiScope::Model, ApiScope::Controller, ApiScope::View];
        !check.api.named(name).is_empty()
            || check.original_named(name, &scopes).is_some()
            || check.snapshot.mixins().named(name).next().is_some()
    };
    let is_found = match host {
        Host::Wheels => semantic::anywhere(check.snapshot, name, &[Use::Defined], |kind| may_lend(check, kind)),
        Host::Event => {
            let is_in_component = |kind: &FileKind| kind.controller().is_some() || matches!(kind, FileKind::Model(_));
            check.snapshot.mixins().named(name).next().is_some()
                || semantic::anywhere(check.snapshot, name, &[Use::Defined], |kind| !is_in_component(kind))
        }
        _ => is_in_any_host() || semantic::anywhere(check.snapshot, name, &[Use::Defined], |_| true),
    };
    if is_found || borrowing::is_set_to_a_function(check.snapshot, name) {
        return Presence::Found;
    }
    // A function that this Wheels has for another kind of file is not one that an unknown part adds.
    let is_misplaced = host != Host::Unknown && check.major >= 2 && !check.api.named(name).is_empty();
    // The list of Wheels' functions leaves out the internal ones, whose names start with `$`.
    let may_be_wheels = name.starts_with('$') || !check.trusts_api();
    let is_hidden = host == Host::Unknown || may_be_wheels || check.may_hide_function(name);
    let has_unknown_parent = check.classes().iter().any(|class| class.missing_parent.is_some());
    Presence::unsure_if(is_hidden && (has_unknown_parent || !is_misplaced))
}

/// Whether a function that is declared in a file of this kind could reach the file that is checked.
fn may_lend(check: &Check, lender: &FileKind) -> bool {
    let is_model = matches!(check.kind, FileKind::Model(_));
    let has_one_controller = check.own_controller().is_some_and(|owner| owner.certain)
        && matches!(check.kind, FileKind::Controller(_) | FileKind::View { .. });
    match lender {
        FileKind::Test | FileKind::Migration => false,
        FileKind::Model(_) => is_model,
        FileKind::Controller(_) => !is_model && !has_one_controller,
        FileKind::Helpers { .. } => !is_model,
        other => !is_model || other.controller().is_none(),
    }
}

fn report(check: &Check, call: Call, host: Host, presence: Presence, found: &mut Findings) {
    if presence == Presence::Found {
        return;
    }
    let name = call.name();
    let (mixins, is_plain) = (check.snapshot.mixins(), matches!(host, Host::Plain | Host::Job));
    let classes: Vec<_> = check.classes().iter().map(|it| Dictionary::of_functions(check.snapshot, it)).collect();
    let own = classes.iter().flat_map(|functions| functions.candidates(name));
    let own = own.chain(mixins.all.iter().map(|mixin| mixin.definition.name()).filter(|_| !is_plain));
    let is_in_reach = |scope| matches!(host, Host::Any | Host::Unknown) || check.kind.scopes().contains(scope);
    let framework = check.api.functions.iter().filter(|it| is_in_reach(&it.scope)).map(|it| it.name.as_str());
    let built_in = lucee::function_names().map(|name| -> &str { name });
    let Some(miss) = presence.miss(name, own.chain(framework).chain(built_in)) else { return };
    let elsewhere = check.api.named(name).first();
    let message = match elsewhere {
        Some(function) => format!("The Wheels function `{name}` is not available here.{}", where_it_is(function.scope)),
        None if NEWEST.function(check.kind.scopes(), name).is_some() => {
            format!("`{name}` is not in this app's version of Wheels.")
        }
        None => format!("There is no function `{name}`."),
    };
    let is_sure = miss.is_sure && host == Host::Wheels && check.api.complete && !check.may_hide_function(name);
    let meant = miss.meant.filter(|_| elsewhere.is_none());
    found.add(call.name_span(), message).lower_unless(is_sure, Severity::Warning).suggest(name, meant);
}

fn where_it_is(scope: ApiScope) -> &'static str {
    match scope {
        ApiScope::Controller | ApiScope::View => " Only controllers and views have it.",
        ApiScope::Model | ApiScope::QueryBuilder => " Call it on a model.",
        ApiScope::Migration => " Only migrations have it.",
        _ => "",
    }
}

/// Wheels adds its functions, and the app's global ones, to models and controllers and not to other components.
fn in_plain_component(check: &Check, call: Call, host: Host, found: &mut Findings) {
    let (name, class) = (call.name(), &check.classes()[0]);
    if host == Host::Job
        && (is_one_of(name, JOB_FUNCTIONS) || name.starts_with('$') || is_in_installed_job(check, name))
    {
        return;
    }
    let borrowers = borrowing::borrowers(check.snapshot, &check.source.path);
    let is_childs = || semantic::anywhere(check.snapshot, name, &[Use::Defined], |kind| *kind == FileKind::Other);
    if borrowers.is_extended && is_childs() {
        return;
    }
    if borrowers.is_copied || class.may_hide(name) || borrowing::takes_in_functions(check.snapshot, class) {
        return report(check, call, Host::Unknown, presence(check, call, Host::Unknown), found);
    }
    let what = if host == Host::Job { "A job" } else { "A plain component" };
    let is_global =
        check.api.function(&[ApiScope::Global], name).is_some() || check.snapshot.globals().function(name).is_some();
    let elsewhere = check.api.function(&[ApiScope::Controller, ApiScope::View, ApiScope::Model], name);
    let finding = if is_global {
        // Before Wheels 3, the application has no object that holds them.
        let has_object = check.major >= 3 && call.receiver().is_none();
        let way_out = if has_object { format!(" Call `application.wo.{name}`.") } else { String::new() };
        let fix = Fix::likely("Call it on `application.wo`").insert(call.span().start, "application.wo.");
        found.add(call.name_span(), format!("{what} has no `{name}`.{way_out}")).fix(has_object.then_some(fix))
    } else if let Some(function) = elsewhere {
        found.add(call.name_span(), format!("{what} has no `{name}`.{}", where_it_is(function.scope)))
    } else {
        // Libraries put functions into each other in many ways, so one that another library has may arrive.
        let is_lent = is_childs() || borrowing::is_set_to_a_function(check.snapshot, name);
        return report(check, call, host, if is_lent { Presence::Found } else { Presence::Missing }, found);
    };
    finding.lower_unless(false, Severity::Warning);
}

fn is_in_installed_job(check: &Check, name: &str) -> bool {
    let Some(folder) = &check.snapshot.installation().folder else { return false };
    let job = check.snapshot.class(&format!("{folder}/Job.cfc"));
    job.function(name).is_some() || job.may_be_of_wheels()
}

/// `superLinkTo` exists only once something replaces `linkTo`.
fn original(check: &Check, call: Call, found: &mut Findings) {
    let name = call.name();
    let Some(original) = check.original_named(name, check.kind.scopes()) else { return };
    let mixins = check.snapshot.mixins();
    let keeps_originals = !check.runs_in_controller() || controllers_keep_originals(check);
    let is_replaced_somewhere = || semantic::anywhere(check.snapshot, original, &[Use::Defined], |_| true);
    if mixins.named(original).next().is_some() || (keeps_originals && is_replaced_somewhere()) {
        return;
    }
    let message = if check.is_replaced(original) {
        format!(
            "There is no `{name}`: in controllers and views, this Wheels keeps the original only when a plugin \
             replaces it. Give your `{original}` another name, and call `{original}` in it."
        )
    } else {
        format!("There is no `{name}`, because nothing replaces `{original}`. Call `{original}`.")
    };
    let is_sure = check.api.complete && !check.may_hide_function(original);
    found.add(call.name_span(), message).lower_unless(is_sure, Severity::Warning);
}

/// Whether Wheels keeps a function that the app's own controller or helper replaces. Up to 4.0.5, only models do.
fn controllers_keep_originals(check: &Check) -> bool {
    let folder = check.snapshot.installation().folder.clone();
    let controller = folder.and_then(|folder| check.snapshot.source(&format!("{folder}/Controller.cfc")));
    let Some(integrate) = controller.as_ref().and_then(|source| source.function("$integrateFunctions")) else {
        return check.knows_release() && check.config.at_least(4, 0, 6);
    };
    // One alias is for what a plugin replaces, and a second for what the app does.
    integrate.descendants().filter(|node| node.as_str().is_some_and(|text| text.value() == "super")).count() != 1
}
