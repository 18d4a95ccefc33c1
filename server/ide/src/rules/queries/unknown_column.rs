use project::{index::Model, inflect::capitalize};

use super::sql::Sql;
use crate::{
    meaning::{Clause, Mention, Target},
    rules::prelude::*,
};

pub const RULE: Rule = Rule {
    name: "unknown-column",
    doc: "`where`, `order`, `select`, `group`, a dynamic finder or a builder names something that is no property of \
          the model or of an included one. `order` does not see the aliases of `select`. \
          Tables that the migrations do not fully describe are not checked.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").findAll(where="titel = 'Hi'");"#,
        right: r#"posts = model("Post").findAll(where="title = 'Hi'");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    let throws = check.config.settings.get("throwOnColumnNotFound").is_none();
    for mention in check.certain_mentions() {
        let Target::Column { models, clause } = &mention.target else { continue };
        let models: Vec<_> = models.iter().map(|name| check.snapshot.model(name)).collect();
        let (name, model) = (mention.name.as_str(), &models[0]);
        if !is_looked_up(check, mention, *clause)
            || !models.iter().all(|model| model.complete && model.table.is_some())
            || mention.property(check.snapshot).is_some()
            || models.iter().any(|model| is_also_accepted(check, model, mention, *clause))
        {
            continue;
        }
        let known = models.iter().flat_map(|model| &model.properties).map(|property| property.name.as_str());
        let renamed = models
            .iter()
            .flat_map(|model| &model.properties)
            .find(|it| it.column.as_ref().is_some_and(|it| is_one_of(name, &it.name)));
        let meant = renamed.map(|property| property.name.as_str()).or(nearest(name, known));
        let place = meant.and_then(|meant| models.iter().find_map(|model| Some(&model.property(meant)?.place)));
        let owners = models.iter().map(|model| format!("`{}`", model.name)).collect::<Vec<_>>().join(" or ");
        let finding = found.add(mention.span, format!("`{name}` is no property of {owners}."));
        finding.lower_unless(throws, Severity::Warning).offer(Intent::column(&model.name, name, "string"));
        finding.suggest(name, meant.map(|it| if *clause == Clause::Finder { capitalize(it) } else { it.into() }));
        place.map(|place| finding.related(place, "The nearest property"));
    }
    check.source.calls().for_each(|call| ordered_by_alias(check, call, found));
}

/// Whether Wheels resolves the name itself. Otherwise it goes to the database as written.
fn is_looked_up(check: &Check, mention: &Mention, clause: Clause) -> bool {
    let text = mention.node.text();
    match clause {
        Clause::Where => {
            let after = check.source.text()[mention.span.end as usize..].trim_start();
            ["=", "<", ">", "!", "LIKE", "IN", "IS ", "NOT LIKE", "NOT IN"].iter().any(|sign| after.starts_with(sign))
        }
        Clause::Order => check.major >= 4 || !text.contains('('),
        Clause::Select | Clause::Group => check.major >= 4 || !(text.contains('.') || text.contains(" AS ")),
        Clause::Finder => !mention.node.name().to_lowercase().starts_with("findorcreate"),
        // `enum` and `setPrimaryKey` take properties that have no column.
        Clause::Argument => !mention
            .argument
            .as_ref()
            .is_some_and(|(call, _)| is_one_of(call.name(), "enum setPrimaryKey setPrimaryKeys")),
        _ => false,
    }
}

fn is_also_accepted(check: &Check, model: &Model, mention: &Mention, clause: Clause) -> bool {
    let has_table = check.source.text()[..mention.span.start as usize].ends_with('.');
    let table = model.table.as_deref().and_then(|name| check.snapshot.schema().table(name).cloned());
    let unprefixed = mention.name.to_lowercase().strip_prefix(&model.name.to_lowercase()).map(String::from);
    let is_passed_through = (has_table && clause != Clause::Where) || clause == Clause::Argument;
    (is_passed_through && table.is_some_and(|table| table.column(&mention.name).is_some()))
        || (matches!(clause, Clause::Select | Clause::Group)
            && unprefixed.is_some_and(|it| model.property(&it).is_some()))
        || (clause == Clause::Finder && mention.name.is_empty())
}

fn ordered_by_alias(check: &Check, call: Call, found: &mut Findings) {
    let Some((select, order)) = call.named("select").zip(call.named("order")) else { return };
    let Some(on) = check.model_of(call.node()).filter(|on| on.certain) else { return };
    let models: Vec<_> = on.models().iter().map(|name| check.snapshot.model(name)).collect();
    let (select, order) = (Sql::of(select), Sql::of(order));
    let is_known =
        call.named("include").is_none_or(|it| it.constant().is_some()) && models.iter().all(|it| it.complete);
    if !is_known || order.code.contains('(') || check.is_expected_to_fail(call.node()) {
        return;
    }
    let words: Vec<_> = select.words().map(|(_, word)| word).collect();
    let is_alias = |name: &str| words.windows(2).any(|pair| is_one_of(pair[0], "as") && is_one_of(pair[1], name));
    for (at, name) in
        order.words().filter(|(_, name)| is_alias(name) && models.iter().all(|it| it.property(name).is_none()))
    {
        let message =
            format!("`order` does not see the alias `{name}`. Declare it with `property(name=\"{name}\", sql=...)`.");
        found.add(order.span(at..at + name.len()), message);
    }
}
