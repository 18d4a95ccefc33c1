use semantic::Target;
use wheels::AssociationKind;

use crate::prelude::*;

pub const RULE: Rule = Rule {
    name: "unknown-association",
    doc: "`include` names an association that the model does not declare, or a polymorphic `belongsTo`, \
          which cannot be joined.",
    example: Example {
        within: "action",
        wrong: r#"posts = model("Post").findAll(include="comment");"#,
        right: r#"posts = model("Post").findAll(include="comments");"#,
    },
    check,
    ..Rule::DEFAULT
};

fn check(check: &Check, found: &mut Findings) {
    for mention in check.all_mentions().iter().filter(|mention| !mention.computed) {
        let (Target::Association { model }, Some((call, _))) = (&mention.target, &mention.argument) else { continue };
        let (name, model) = (mention.name.as_str(), check.snapshot.model(model));
        if is_one_of(call.name(), &["belongsTo", "hasOne", "hasMany"]) || !name.split('.').all(project::is_identifier) {
            continue;
        }
        // Without a file or a table, the model itself may be the mistake.
        let is_known = mention.certain && model.lists_all_associations() && (model.path.is_some() || model.complete);
        let names = || model.associations.iter().map(|association| association.name.text.as_str());
        match model.association(name) {
            Some(_) if !is_known => {}
            None if !is_known && near_miss(name, names()).is_none() => {}
            // The model is a guess, and another one may have this association.
            None if !mention.certain && !crate::words::is_written_once(check, name) => {}
            Some(own) if own.polymorphic && own.kind == AssociationKind::BelongsTo && !check.is_past_4_0() => {
                let message =
                    format!("`{name}` is polymorphic, so it cannot be included. Call `{name}()` on each object.");
                found.add(mention.span, message).related(&own.name.place, "The association");
            }
            Some(_) => {}
            None if name.contains('.') => {
                found.add(
                    mention.span,
                    "Associations nest with parentheses, as in `comments(author)`, and not with dots.",
                );
            }
            None => {
                let singular = |name: &str| check.config.inflector.singularize(name).to_lowercase();
                let meant = names().find(|own| singular(own) == singular(name)).or(nearest(name, names()));
                let finding = found.add(mention.span, format!("`{}` has no association `{name}`.", model.name));
                finding.lower_unless(is_known, Severity::Warning).suggest(name, meant);
                meant
                    .and_then(|it| model.association(it))
                    .map(|it| finding.related(&it.name.place, "The nearest association"));
            }
        }
    }
}
