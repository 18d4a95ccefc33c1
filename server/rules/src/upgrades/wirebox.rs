use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "wirebox",
    doc: "Wheels 4 has its own injector, `application.wheelsdi`, and no longer ships WireBox.",
    example: Example {
        within: "action",
        wrong: r#"mailer = application.wirebox.getInstance("Mailer");"#,
        right: r#"mailer = application.wheelsdi.getInstance("Mailer");"#,
    },
    runs: Runs::OnlyOnUpgradeTo(&[V4]),
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let creates = |text: &str| text.to_lowercase().starts_with("wirebox.system.ioc");
    for node in check.source.root().descendants() {
        let is_created = node.argument_of().is_some_and(|(call, ..)| call.is_named("createObject"));
        if (node.kind() == Kind::New && creates(node.name()))
            || (is_created && node.constant().is_some_and(|it| creates(&it)))
        {
            found.add(node.span(), "Wheels 4 has no WireBox. Take the start-up code from a new app's Application.cfc.");
        } else if node.is_named("wirebox")
            && node.child(Role::Receiver).is_some_and(|it| it.is_identifier("application"))
        {
            // The new injector lacks most of WireBox's methods, and an assignment would replace it.
            let is_lookup = node.role() == Role::Receiver && node.parent().is_some_and(|it| it.is_named("getInstance"));
            let fix = Fix::safe_if(is_lookup, "Change to `wheelsdi`").replace(node.name_span(), "wheelsdi");
            found
                .add(node.name_span(), "In Wheels 4 the injector is `application.wheelsdi`.")
                .fix((node.role() != Role::Target).then_some(fix));
        }
    }
}
