use project::inflect::capitalize;
use semantic::{Clause, Mention, Target};
use wheels::Model;

use super::{qualifiers, sql::Sql};
use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-column",
    doc: "`where`, `order`, `select`, `group`, a dynamic finder or a builder names something that is no property of \
          the model or of an included one. `order` does not see the aliases of `select`. \
          What stands before a dot must be a table of the query, not an association or `this`. \
          Where a table is not fully described, only a slip from a known name is reported, as a warning.",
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
        let (models, clause) = match &mention.target {
            Target::Column { models, clause } => (models, clause),
            Target::Table { models } if throws && !models.is_empty() => {
                qualifiers::of_column(check, mention, models, found);
                continue;
            }
            _ => continue,
        };
        let models: Vec<_> = models.iter().map(|name| check.snapshot.model(name)).collect();
        let (name, model) = (mention.name.as_str(), &models[0]);
        if !(is_looked_up(check, mention, *clause) || is_tested_by_database(check, mention, &models))
            || !models.iter().all(|model| model.lists_all_properties() && model.table.is_some())
            || mention.property(check.snapshot).is_some()
            || models.iter().any(|model| is_also_accepted(check, model, mention, *clause))
        {
            continue;
        }
        let known = models.iter().flat_map(|model| &model.properties).map(|property| property.name.as_str());
        let renamed = models
            .iter()
            .flat_map(|model| &model.properties)
            .find(|it| it.column.as_ref().is_some_and(|it| name.eq_ignore_ascii_case(&it.name)));
        let meant = renamed.map(|property| property.name.as_str()).or(nearest(name, known));
        let place = meant.and_then(|meant| models.iter().find_map(|model| Some(&model.property(meant)?.place)));
        let owners = models.iter().map(|model| format!("`{}`", model.name)).collect::<Vec<_>>().join(" or ");
        let finding = found.add(mention.span, format!("`{name}` is no property of {owners}."));
        let is_sure = throws && models.iter().all(|model| model.complete);
        finding.lower_unless(is_sure, Severity::Warning).offer(Intent::column(&model.name, name, "string"));
        finding.suggest(name, meant.map(|it| if *clause == Clause::Finder { capitalize(it) } else { it.into() }));
        place.map(|place| finding.related(place, "The nearest property"));
    }
    check.source.calls().for_each(|call| misread_order(check, call, found));
    check.query_calls().iter().for_each(|call| qualifiers::in_expressions(check, *call, found));
    let is_in_query = |clause| {
        matches!(
            clause,
            Clause::Where | Clause::Order | Clause::Select | Clause::Group | Clause::Finder | Clause::Argument
        )
    };
    crate::models::misspelt_property::report(check, found, is_in_query);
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
        // `setPrimaryKey` takes properties that have no column.
        Clause::Argument => !mention
            .argument
            .as_ref()
            .is_some_and(|(call, _)| is_one_of(call.name(), &["setPrimaryKey", "setPrimaryKeys"])),
        _ => false,
    }
}

/// Whether the name starts a condition that Wheels does not read, and is no column of these tables either.
fn is_tested_by_database(check: &Check, mention: &Mention, models: &[std::sync::Arc<Model>]) -> bool {
    let next = check.source.text()[mention.span.end as usize..].split_whitespace().next().unwrap_or_default();
    let schema = check.snapshot.schema();
    let mut tables = models.iter().filter_map(|model| schema.table(model.table.as_deref()?));
    matches!(mention.target, Target::Column { clause: Clause::Where, .. })
        && is_one_of(next, &["between", "like", "in", "is", "not"])
        && !is_one_of(
            &mention.name,
            &["current_date", "current_time", "current_timestamp", "sysdate", "rownum", "rowid"],
        )
        && !tables.any(|table| table.column(&mention.name).is_some())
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

fn misread_order(check: &Check, call: Call, found: &mut Findings) {
    let sorted = call.positional(0).filter(|_| call.is_named("orderBy") && !check.is_past_4_0());
    if let Some(sorted) = sorted.filter(|it| it.constant().is_some_and(|it| it.trim().contains([' ', ','])))
        && check.receiver_of_arguments(call).is_some()
    {
        let message = "`orderBy` takes one property, and throws on more. Pass the direction as its second argument.";
        found.add(content_span(sorted), message);
    }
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
    let is_alias = |name: &str| {
        words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("as") && pair[1].eq_ignore_ascii_case(name))
    };
    for (at, name) in
        order.words().filter(|(_, name)| is_alias(name) && models.iter().all(|it| it.property(name).is_none()))
    {
        let message =
            format!("`order` does not see the alias `{name}`. Declare it with `property(name=\"{name}\", sql=...)`.");
        found.add(order.span(at..at + name.len()), message);
    }
}
