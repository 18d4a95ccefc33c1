//! Functions' signatures, and the help that shows one while its arguments are typed.

use semantic::{Analysis, Callee};
use syntax::{Pair, Span};
use wheels::{ApiFunction, ApiScope, Definition, MethodKind, Snapshot};

use crate::{Cursor, describe};

/// About three lines of an editor's pop-up.
const LONGEST_LABEL: usize = 160;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: String,
    /// Markdown.
    pub documentation: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub aliases: Vec<String>,
    /// `required string name`
    pub label: String,
    pub documentation: String,
}

impl Signature {
    pub fn of(analysis: &Analysis, callee: &Callee) -> Option<Self> {
        let (name, documentation, is_finder) = match callee {
            Callee::App(definition) => return Some(Self::of_definition(definition)),
            Callee::Framework(function) => return Some(Self::of_framework(function)),
            Callee::Dynamic(model, method) => {
                let is_finder = matches!(method.kind, MethodKind::Finder(..));
                (method.name.as_str(), describe::dynamic_method(model, method), is_finder)
            }
            Callee::Finder(model, form) => (*form, format!("A finder of {}", model.name), true),
            Callee::Unknown => return None,
        };
        let delegate = callee.delegate().and_then(|(_, function)| analysis.api.function(&[ApiScope::Model], function));
        let mut signature =
            Self { name: name.into(), documentation, ..delegate.map(Self::of_framework).unwrap_or_default() };
        if is_finder {
            let (name, label, aliases) = ("value".into(), "value".into(), vec!["values".into()]);
            signature.parameters.insert(0, Parameter { name, label, aliases, documentation: String::new() });
        }
        Some(signature)
    }

    pub fn of_framework(function: &ApiFunction) -> Self {
        let parameters = function.parameters.iter().map(|own| Parameter {
            name: own.name.clone(),
            aliases: own.aliases.clone(),
            label: own.label(),
            documentation: own.doc.clone(),
        });
        Self {
            name: function.name.clone(),
            parameters: parameters.collect(),
            returns: function.returns.clone(),
            documentation: function.doc.clone(),
        }
    }

    pub fn of_definition(definition: &Definition) -> Self {
        Self::of_function(definition.function())
    }

    pub fn of_function(function: syntax::Function) -> Self {
        let comment = function.doc().unwrap_or_default();
        let tagged = |name: &str| {
            let mut tags = comment.lines().filter_map(|line| line.strip_prefix('@')?.split_once(' '));
            tags.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, text)| text.trim().to_owned())
        };
        let parameters = function.parameters().map(|own| {
            let words =
                [if own.is_required() { "required" } else { "" }, &own.type_name().unwrap_or_default(), own.name()]
                    .into_iter()
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
                    .join(" ");
            Parameter {
                name: own.name().into(),
                aliases: Vec::new(),
                label: words + &own.default().map(|default| format!("={}", default.text())).unwrap_or_default(),
                documentation: tagged(own.name()).or_else(|| own.doc()).unwrap_or_default(),
            }
        });
        Self {
            name: function.name().into(),
            parameters: parameters.collect(),
            returns: function.return_type().unwrap_or_default().into(),
            documentation: comment
                .lines()
                .filter(|line| !line.starts_with('@'))
                .collect::<Vec<_>>()
                .join("\n")
                .trim()
                .into(),
        }
    }

    /// `findAll(string where="", string order="")`
    pub fn label(&self) -> String {
        format!(
            "{}({})",
            self.name,
            self.parameters.iter().map(|own| own.label.as_str()).collect::<Vec<_>>().join(", ")
        )
    }

    /// A long label would push the help for the argument out of sight. So it keeps only the names, and each parameter's
    /// type and default go into its own help.
    pub fn fitted(mut self) -> Self {
        if self.label().len() > LONGEST_LABEL {
            for own in &mut self.parameters {
                let declared = std::mem::replace(&mut own.label, own.name.clone());
                own.documentation = format!("`{declared}` {}", own.documentation).trim_end().into();
            }
        }
        self
    }

    /// The position of the parameter with this name or alias.
    pub fn position(&self, name: &str) -> Option<usize> {
        let is_it = |own: &String| own.eq_ignore_ascii_case(name);
        let by_alias = || self.parameters.iter().position(|own| own.aliases.iter().any(is_it));
        self.parameters.iter().position(|own| is_it(&own.name)).or_else(by_alias)
    }

    /// The parameter that the argument at the cursor fills.
    pub fn active(&self, cursor: Cursor) -> Option<usize> {
        let call = cursor.call()?;
        let is_passed =
            |own: &Pair| Span::new(own.span().end as usize, cursor.offset).of(cursor.source.text()).contains(',');
        let position = call.arguments().take_while(is_passed).count();
        let current = call.arguments().nth(position).filter(|own| own.span().start as usize <= cursor.offset);
        match current.and_then(Pair::name) {
            Some(name) => self.position(name),
            None => Some(position).filter(|_| position < self.parameters.len() && !cursor.is_among_named(call)),
        }
    }
}

/// The signature of the call that the cursor is in.
pub fn signature_at(snapshot: &Snapshot, cursor: Cursor) -> Option<Signature> {
    let analysis = Analysis::new(snapshot, cursor.source);
    Signature::of(&analysis, &analysis.callee(cursor.call()?))
}
