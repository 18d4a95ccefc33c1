//! The functions and settings of one version of Wheels.

use std::sync::OnceLock;

use project::WheelsVersion;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::FastMap;

const ADDITIONS: [(WheelsVersion, &str); 2] = [
    (WheelsVersion::new(4, 1, 0), include_str!("new_in_4_1.json")),
    (WheelsVersion::new(4, 2, 0), include_str!("new_in_4_2.json")),
];

/// What a function is called on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ApiScope {
    Global,
    Model,
    Controller,
    View,
    Mapper,
    Migration,
    TableBuilder,
    ViewBuilder,
    Migrator,
    QueryBuilder,
    Seeder,
    Spec,
    Expectation,
    TestClient,
    /// `wheels.Test`.
    UnitTest,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ApiParameter {
    pub name: String,
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub type_name: String,
    /// Whether a call must give it, under this name or an alias.
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// As CFML.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub doc: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ApiFunction {
    pub name: String,
    pub scope: ApiScope,
    #[serde(default, skip_serializing_if = "is_default")]
    pub returns: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<ApiParameter>,
    /// Names of arguments that it refuses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved: Vec<String>,
    /// Such as `Model Class`. A function without one is not meant for apps, or is not of the core.
    #[serde(default, skip_serializing_if = "is_default")]
    pub section: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    /// Markdown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: String,
    /// The file inside the framework's folder and the line from 1, when read from the app's own copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<(String, u32)>,
}

impl ApiFunction {
    /// By name or alias, in any letter case.
    pub fn parameter(&self, name: &str) -> Option<&ApiParameter> {
        let is_it = |own: &String| own.eq_ignore_ascii_case(name);
        let by_alias = || self.parameters.iter().find(|parameter| parameter.aliases.iter().any(is_it));
        self.parameters.iter().find(|parameter| is_it(&parameter.name)).or_else(by_alias)
    }

    /// `hasMany(required string name, string joinType="outer")`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.iter().map(ApiParameter::label).collect::<Vec<_>>().join(", "))
    }
}

impl ApiParameter {
    /// `required string name`, or `string joinType="outer"`.
    pub fn label(&self) -> String {
        let words = [if self.required { "required" } else { "" }, &self.type_name, &self.name];
        let default = self.default.as_ref().map(|default| format!("={default}")).unwrap_or_default();
        words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ") + &default
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ApiSetting {
    pub name: String,
    /// As CFML, when it is one literal in every environment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Api {
    /// Sorted by name, ignoring letter case. Internal ones, which start with `$`, are left out.
    pub functions: Vec<ApiFunction>,
    pub settings: Vec<ApiSetting>,
    /// Whether this was read whole from the app's own Wheels. Otherwise a missing name proves nothing.
    #[serde(default)]
    pub complete: bool,
    #[serde(skip)]
    pub(super) by_name: ByName,
}

/// The position of the first function of each name, by its hash. It is filled at first use.
#[derive(Debug, Clone, Default, Eq)]
pub(super) struct ByName(OnceLock<FastMap<syntax::Name, usize>>);

impl PartialEq for ByName {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Api {
    /// The signatures that ship in the program, which have no documentation.
    pub fn embedded(major: u32) -> Self {
        let json = match major {
            ..=2 => include_str!("wheels2.json"),
            3 => include_str!("wheels3.json"),
            _ => include_str!("wheels4.json"),
        };
        serde_json::from_str(json).expect("a test reads the embedded signatures")
    }

    /// The same with what later releases added, up to `version`. Each of those says when it came.
    pub fn embedded_up_to(version: WheelsVersion) -> Self {
        let mut api = Self::embedded(version.major);
        for (release, json) in ADDITIONS.into_iter().filter(|(release, _)| *release <= version) {
            let added: Self = serde_json::from_str(json).expect("a test reads the embedded signatures");
            let doc = format!("New in Wheels {}.{}.", release.major, release.minor);
            api.functions.extend(added.functions.into_iter().map(|it| ApiFunction { doc: doc.clone(), ..it }));
            api.settings.extend(added.settings);
        }
        api.functions.sort_by_cached_key(|function| (function.name.to_ascii_lowercase(), function.scope));
        api.settings.sort_by_cached_key(|setting| setting.name.to_lowercase());
        api
    }

    /// Those of the newest release that the program knows.
    pub fn newest() -> Self {
        Self::embedded_up_to(WheelsVersion::new(u32::MAX, 0, 0))
    }

    pub fn named(&self, name: &str) -> &[ApiFunction] {
        let first = self.by_name.0.get_or_init(|| {
            let positions = self.functions.iter().enumerate().rev();
            positions.map(|(position, function)| (syntax::Name::new(&function.name), position)).collect()
        });
        let from = first.get(&syntax::Name::new(name)).map_or(&[][..], |&position| &self.functions[position..]);
        &from[..from.iter().take_while(|function| function.name.eq_ignore_ascii_case(name)).count()]
    }

    /// Where one of this API's own functions stands in `functions`.
    pub fn position(&self, function: &ApiFunction) -> usize {
        (std::ptr::from_ref(function).addr() - self.functions.as_ptr().addr()) / size_of::<ApiFunction>()
    }

    /// The function in the first of these scopes that has it.
    pub fn function(&self, scopes: &[ApiScope], name: &str) -> Option<&ApiFunction> {
        let named = self.named(name);
        scopes.iter().find_map(|scope| named.iter().find(|function| function.scope == *scope))
    }

    pub fn setting(&self, name: &str) -> Option<&ApiSetting> {
        self.settings.iter().find(|setting| setting.name.eq_ignore_ascii_case(name))
    }
}
