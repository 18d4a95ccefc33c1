use semantic::{Callee, Shape, Summary, Type, Use};
use wheels::{Class, Model};

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-method",
    doc: "A model, a query builder, a table builder, the mapper or a component of the app has no such method, \
          declared or dynamic. It is a warning for a component, and when Wheels is not installed in the app.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").all();"#,
        right: r#"posts = model("Post").findAll();"#,
    },
    check,
    ..Rule::DEFAULT
};

/// What other frameworks call a method, and what Wheels does.
const HABITS: [(&[&str], &str); 9] = [
    (&["all", "list", "getAll"], "findAll"),
    (&["find", "findById", "get", "load"], "findByKey"),
    (&["first"], "findFirst"),
    (&["last"], "findLastOne"),
    (&["destroy", "remove"], "delete"),
    (&["build"], "new"),
    (&["isValid"], "valid"),
    (&["errors"], "allErrors"),
    (&["varchar"], "string"),
];

/// What a method is called on.
struct Receiver {
    /// To start a sentence with.
    description: String,
    presence: Presence,
    /// Beside those of the framework.
    methods: Vec<String>,
}

fn check(check: &Check, found: &mut Findings) {
    for call in check.source.calls().filter(|call| !call.name().is_empty()) {
        let (name, Some(on)) = (call.name(), call.receiver()) else { continue };
        if on.is_identifier("super") {
            of_parent(check, call, found);
            continue;
        }
        let Some(held) = check.type_of(on).filter(|_| matches!(check.callee(call), Callee::Unknown)) else { continue };
        let may_be_another = !matches!(held, Type::Model(_)) && !check.has_one_type(on);
        if may_be_another || crate::code::is_removed(name) || check.is_expected_to_fail(call.node()) {
            continue;
        }
        let Some((receiver, surface)) = receiver(check, &held, name).zip(check.surface(Some(on))) else { continue };
        let framework = check.api.functions.iter().filter(|it| surface.offers(it)).map(|it| it.name.as_str());
        let known = receiver.methods.iter().map(String::as_str).chain(framework);
        let Some(miss) = receiver.presence.miss(name, known.clone()) else { continue };
        let habit = HABITS.iter().find(|(others, own)| is_one_of(name, others) && known.clone().any(|it| it == *own));
        let is_sure = miss.is_sure && check.api.complete && !matches!(held, Type::Component(_));
        found
            .add(call.name_span(), format!("{} has no method `{name}`.", receiver.description))
            .lower_unless(is_sure, Severity::Warning)
            .suggest(name, habit.map(|it| it.1).or(miss.meant));
    }
}

/// Wheels' own components have more functions than they document, so only a near miss is reported.
fn of_parent(check: &Check, call: Call, found: &mut Findings) {
    let (name, class) = (call.name(), &check.classes()[0]);
    if !matches!(check.callee(call), Callee::Unknown) || class.function(name).is_some() {
        return;
    }
    let inherited = class.definitions.iter().filter(|definition| definition.level > 0);
    if let Some(meant) = near_miss(name, inherited.map(|definition| definition.name())) {
        found
            .add(call.name_span(), format!("The parent component has no method `{name}`."))
            .lower_unless(false, Severity::Warning)
            .suggest(name, Some(meant));
    }
}

/// `None` where the method exists, or the receiver's methods are not known at all.
fn receiver(check: &Check, held: &Type, name: &str) -> Option<Receiver> {
    let of_framework = |description: &str, is_hidden: bool| Receiver {
        description: description.into(),
        presence: Presence::unsure_if(is_hidden || may_be_unlisted(check, name)),
        methods: Vec::new(),
    };
    match held {
        Type::Table(_) if check.kind == FileKind::Migration => Some(of_framework("A table builder", false)),
        Type::Api(ApiScope::Mapper) => {
            let mixins = check.snapshot.mixins();
            let is_added = mixins.function("mapper", name).or(check.snapshot.globals().function(name)).is_some();
            (!is_added).then(|| of_framework("The mapper", mixins.may_hide(name)))
        }
        Type::Model(on) if !matches!(on.shape, Shape::Query | Shape::Row | Shape::Array) => {
            let model = check.snapshot.model(&on.name);
            let presence = presence(check, &model, name).max(Presence::unsure_if(!on.certain));
            let is_elsewhere = || !on.certain && semantic::anywhere(check.snapshot, name, &[Use::Defined], |_| true);
            if presence == Presence::Found || is_elsewhere() {
                return None;
            }
            let mixins = check.snapshot.mixins();
            let declared = model.class.functions().chain(mixins.for_target("model")).map(|it| it.name().to_owned());
            let methods = declared.chain(model.dynamic_methods().into_iter().map(|method| method.name)).collect();
            let what = if on.shape == Shape::Builder { "A query of" } else { "The model" };
            Some(Receiver { description: format!("{what} `{}`", model.name), presence, methods })
        }
        Type::Component(path) => {
            let class = check.snapshot.class(path);
            let methods = class.functions().map(|function| function.name().to_owned()).collect();
            let description = format!("The component {path}");
            Some(Receiver { description, presence: in_component(check, &class, name), methods })
        }
        _ => None,
    }
}

/// The list of Wheels' functions leaves out the internal ones, whose names start with `$`.
fn may_be_unlisted(check: &Check, name: &str) -> bool {
    name.starts_with('$') || !check.trusts_api()
}

fn is_made_up(check: &Check, class: &Class, name: &str) -> bool {
    class.function("onMissingMethod").is_some()
        || check.has_accessor(class, name)
        || class.lineage.iter().any(|path| Summary::of(check.snapshot, path).has(name, &[Use::Assigned]))
}

/// The variable may also hold another component, or one that was given more methods, so no name is sure to be missing.
fn in_component(check: &Check, class: &Class, name: &str) -> Presence {
    let is_found = is_made_up(check, class, name)
        || (class.base.is_some() && !check.api.named(name).is_empty())
        || semantic::anywhere(check.snapshot, name, &[Use::Defined, Use::Assigned], |_| true);
    if is_found { Presence::Found } else { Presence::Unsure }
}

/// Whether the model answers to a name that the index does not list.
pub fn presence(check: &Check, model: &Model, name: &str) -> Presence {
    let property = property_of(name);
    let is_stubbed =
        || check.kind == FileKind::Test && Summary::of(check.snapshot, &check.source.path).has(name, &[Use::Assigned]);
    let is_found = is_made_up(check, &model.class, name)
        || is_stubbed()
        || check.original_named(name, &[ApiScope::Model]).is_some()
        || property.is_some_and(|property| model.virtual_properties.iter().any(|own| own.is(property)))
        || (check.is_past_4_0() && check.api.function(&[ApiScope::QueryBuilder], name).is_some());
    if is_found {
        return Presence::Found;
    }
    // Without a file or a table, the model itself may be the mistake.
    let is_known_model = model.class.base.is_some() && (model.path.is_some() || model.complete);
    Presence::unsure_if(
        !is_known_model
            || !model.lists_all_declared_methods()
            || (property.is_some() && !model.lists_all_properties())
            || may_be_unlisted(check, name)
            || model.class.may_hide(name)
            || check.snapshot.mixins().may_hide(name)
            || check.snapshot.globals().may_hide(name),
    )
}

/// Wheels gives each property methods of these forms, such as `titleHasChanged` and `toggleActive`.
fn property_of(method: &str) -> Option<&str> {
    let before = |end: &str| {
        let (property, own) = method.split_at_checked(method.len().checked_sub(end.len())?)?;
        own.eq_ignore_ascii_case(end).then_some(property)
    };
    let after = |start: &str| {
        let (own, property) = method.split_at_checked(start.len())?;
        own.eq_ignore_ascii_case(start).then_some(property)
    };
    (["HasChanged", "ChangedFrom", "IsPresent", "IsBlank"].into_iter().find_map(before))
        .or_else(|| ["columnFor", "toggle", "has", "update"].into_iter().find_map(after))
}
