//! What the editor shows about the name under the cursor.

use semantic::{Analysis, Callee, Target, Type};
use syntax::{Kind, Span};
use wheels::{Model, Route, Snapshot, Source};

use crate::{Symbol, describe, signature::Signature};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    pub markdown: String,
}

pub fn hover(snapshot: &Snapshot, source: &Source, offset: usize) -> Option<Hover> {
    let analysis = Analysis::new(snapshot, source);
    let of_mention = analysis.mentions_at(offset).into_iter().find_map(|mention| {
        let paragraphs = match mention.target {
            Target::Function => call(&analysis, mention.node.as_call()?)?,
            Target::Variable => {
                let holds = analysis.bindings(mention.node).into_iter().filter_map(|own| own.holds).next();
                let is_named = mention.node.kind() == Kind::String;
                variable(
                    &analysis,
                    mention.node,
                    &mention.name,
                    &analysis.type_of(mention.node).filter(|_| !is_named).or(holds)?,
                )
            }
            _ => symbol(&analysis, &Symbol::of(&analysis, &mention)?)?,
        };
        Some((mention.span, paragraphs))
    });
    let declared = || Symbol::at(&analysis, offset).and_then(|(span, own)| Some((span, symbol(&analysis, &own)?)));
    let (span, mut paragraphs) =
        of_mention.or_else(|| argument(&analysis, offset)).or_else(declared).or_else(|| key(&analysis, offset))?;
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    Some(Hover { span, markdown: paragraphs.join("\n\n") })
}

/// Text of the app, which must not be read as Markdown.
fn code(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.contains('`') { format!("`` {} ``", text.replace("``", "` `")) } else { format!("`{text}`") }
}

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn signature(signature: &Signature) -> Vec<String> {
    let line = format!("{} function {}", signature.returns, signature.label());
    vec![format!("```cfml\n{}\n```", line.trim()), signature.documentation.clone()]
}

fn call(analysis: &Analysis, call: syntax::Call) -> Option<Vec<String>> {
    let callee = analysis.callee(call);
    let mut paragraphs = signature(&Signature::of(analysis, &callee)?);
    paragraphs.extend(analysis.type_of(call.node()).map(|own| format!("Gives: {}", describe::value(&own))));
    if let Callee::App(definition) = callee {
        paragraphs.push(code(&definition.source.path));
    }
    Some(paragraphs)
}

/// The name of a named argument.
fn argument(analysis: &Analysis, offset: usize) -> Option<(Span, Vec<String>)> {
    let pair = Some(analysis.source.node_at(offset))
        .filter(|own| own.kind() == Kind::Pair && own.name_span().touches(offset))?;
    let signature = Signature::of(analysis, &analysis.callee(pair.parent()?.as_call()?))?;
    let parameter = &signature.parameters[signature.position(pair.name())?];
    Some((pair.name_span(), vec![code(&parameter.label), parameter.documentation.clone()]))
}

/// A key of a struct or of a scope, as in `session.user`.
fn key(analysis: &Analysis, offset: usize) -> Option<(Span, Vec<String>)> {
    let is_key = |node: &syntax::Node| node.kind() == Kind::Member && node.name_span().touches(offset);
    let member = Some(analysis.source.node_at(offset)).filter(is_key)?;
    Some((member.name_span(), variable(analysis, member, member.name(), &analysis.type_of(member)?)))
}

fn variable(analysis: &Analysis, node: syntax::Node, name: &str, holds: &Type) -> Vec<String> {
    let mut paragraphs = vec![format!("{}: {}", code(name), describe::value(holds))];
    if let Type::Model(on) = holds {
        paragraphs.extend(model(&analysis.snapshot.model(&on.name)).split_off(1));
    } else if let Type::Rows(rows) = holds {
        paragraphs.push(bullets(rows.columns.iter().map(|column| code(&column.name))));
    } else if *holds == Type::Struct {
        let describe = |key: semantic::Binding| {
            format!("{} {}", code(&key.name), key.holds.as_ref().map(describe::value).unwrap_or_default())
        };
        paragraphs.push(bullets(analysis.keys_of(node).into_iter().map(describe)));
    }
    paragraphs
}

fn model(model: &Model) -> Vec<String> {
    let table = model.table.as_ref().map(|table| format!(", table {}", code(table))).unwrap_or_default();
    let property = |own: &wheels::Property| format!("{} {}", code(&own.name), describe::property_type(own));
    let association = |own: &wheels::Association| format!("{} {}", own.kind.name(), code(&own.name.text));
    vec![
        format!("Model {}{table}", code(&model.name)),
        bullets(model.properties.iter().map(property)),
        if model.complete { "" } else { "The source does not settle all of its columns." }.into(),
        model.associations.iter().map(association).collect::<Vec<_>>().join(", "),
    ]
}

fn routes<'a>(routes: impl Iterator<Item = &'a Route>) -> String {
    bullets(describe::without_format_twins(routes).into_iter().map(|route| code(&describe::route(route))))
}

fn symbol(analysis: &Analysis, symbol: &Symbol) -> Option<Vec<String>> {
    let snapshot = analysis.snapshot;
    Some(match symbol {
        Symbol::Model(name) => {
            model(&*Some(snapshot.model(name)).filter(|own| own.path.is_some() || !own.properties.is_empty())?)
        }
        Symbol::Route(name) => {
            let table = snapshot.routes();
            table.named(name).next()?;
            vec![format!("Route {}", code(name)), routes(table.named(name))]
        }
        Symbol::Controller(name) => {
            let controller = snapshot.controller(name);
            let own = controller
                .actions()
                .filter(|own| crate::symbol::is_action(snapshot, name, own.name()) && own.level == 0);
            let actions = own.map(|own| code(own.name())).collect::<Vec<_>>().join(", ");
            vec![format!("Controller {} in {}", code(name), code(controller.path.as_ref()?)), actions]
        }
        Symbol::Action { controller: name, action } => {
            let (controller, view) = (snapshot.controller(name), snapshot.view(name, action));
            let function = controller.class.function(action).map(Signature::of_definition);
            let filters: Vec<_> = controller.filters_for(action).map(|own| code(&own.through.text)).collect();
            (function.is_some() || view.is_some()).then_some(())?;
            vec![
                format!("Action {}", code(&format!("{name}#{action}"))),
                function.map(|own| own.documentation).unwrap_or_default(),
                routes(snapshot.routes().to_action(name, action)),
                if filters.is_empty() { String::new() } else { format!("Filters: {}", filters.join(", ")) },
                view.map(|view| format!("View: {}", code(&view))).unwrap_or_default(),
            ]
        }
        Symbol::File(path) => vec![code(&snapshot.find(path)?)],
        Symbol::Association { model: owner, name } => {
            let owner = snapshot.model(owner);
            let association = owner.association(name)?;
            let key = Some(association.foreign_key.join(",")).filter(|key| !key.is_empty());
            let key = key.map(|key| format!(", by {}", code(&key))).unwrap_or_default();
            let mut paragraphs = vec![format!("{} {} {}{key}", code(&owner.name), association.kind.name(), code(name))];
            paragraphs.extend(
                analysis.other_end(&owner.name, name).into_iter().flat_map(|other| model(&snapshot.model(&other))),
            );
            paragraphs
        }
        Symbol::Column { model, name } => {
            let model = snapshot.model(model);
            let property = model.property(name)?;
            let validations = model.validations.iter().filter(|own| own.property.is(name));
            vec![
                format!("{}: {}", code(&format!("{}.{name}", model.name)), describe::property_type(property)),
                property.sql.as_deref().map(code).unwrap_or_default(),
                validations.map(|own| own.kind).collect::<Vec<_>>().join(", "),
                code(&format!("{}:{}", property.place.path, property.place.line)),
            ]
        }
        Symbol::Table(name) => {
            let schema = snapshot.schema();
            let columns = schema.table(name)?.columns.iter();
            vec![
                format!("Table {}", code(name)),
                bullets(columns.map(|own| format!("{} {}", code(&own.name), describe::column_type(own)))),
            ]
        }
        Symbol::TableColumn { table, name } => {
            let kind = describe::column_type(snapshot.schema().table(table)?.column(name)?);
            vec![format!("{}: {kind}", code(&format!("{table}.{name}")))]
        }
        Symbol::Function { name, place } => {
            signature(&Signature::of_definition(snapshot.class(&place.path).function(name)?))
        }
        Symbol::Framework { name, scope } => {
            signature(&Signature::of_framework(analysis.api.function(&[*scope], name)?))
        }
        // The app's own value is not shown: it may be a password.
        Symbol::Setting(name) => {
            let setting = analysis.api.setting(name)?;
            let default = setting.default.as_ref().map(|own| format!(", by default {}", code(own))).unwrap_or_default();
            vec![format!("Setting {}{default}", code(&setting.name))]
        }
        Symbol::Variable { .. } => return None,
    })
}
