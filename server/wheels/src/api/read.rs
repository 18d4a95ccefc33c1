//! Reads the API from the source of a copy of Wheels.

use std::collections::HashMap;

use db::folder_of;
use rayon::prelude::*;
use syntax::{Access, File, Function, Kind, Node, Role};

use super::signatures::{Api, ApiFunction, ApiParameter, ApiScope, ApiSetting};

/// Files, and folders of files, in any version. Those without a scope hold the settings and the default arguments.
const SOURCES: [(Option<ApiScope>, &str); 16] = [
    (Some(ApiScope::Global), "Global.cfc global"),
    (Some(ApiScope::Model), "model Model.cfc"),
    (Some(ApiScope::Controller), "controller Controller.cfc"),
    (Some(ApiScope::View), "view"),
    (Some(ApiScope::Mapper), "mapper"),
    (Some(ApiScope::Migration), "migrator/Migration.cfc migrator/Base.cfc migrator/basefunctions.cfm"),
    (Some(ApiScope::TableBuilder), "migrator/TableDefinition.cfc"),
    (Some(ApiScope::ViewBuilder), "migrator/ViewDefinition.cfc"),
    (Some(ApiScope::Migrator), "Migrator.cfc migrator/functions.cfm"),
    (Some(ApiScope::QueryBuilder), "model/query"),
    (Some(ApiScope::Seeder), "Seeder.cfc"),
    (Some(ApiScope::Spec), "WheelsTest.cfc wheelstest/system/BaseSpec.cfc"),
    (Some(ApiScope::Expectation), "wheelstest/system/Expectation.cfc"),
    (Some(ApiScope::TestClient), "wheelstest/TestClient.cfc"),
    (Some(ApiScope::UnitTest), "Test.cfc test/functions.cfm"),
    (None, "events/onapplicationstart.cfc events/onapplicationstart.cfm events/init"),
];

/// The files of a copy of Wheels that hold its API, by their paths inside its folder.
pub struct ApiFiles(Vec<(Option<ApiScope>, String)>);

impl ApiFiles {
    /// `names_in` lists a folder inside that of the framework.
    pub fn listed_by(names_in: impl Fn(&str) -> Vec<String>) -> Self {
        let is_source = |path: &str| path.ends_with(".cfc") || path.ends_with(".cfm");
        let mut files = Vec::new();
        for (scope, paths) in SOURCES {
            for path in paths.split(' ') {
                let folder = if is_source(path) { folder_of(path) } else { path };
                let mut inside: Vec<_> = names_in(folder).iter().map(|name| format!("{folder}/{name}")).collect();
                inside.sort();
                let inside = inside.iter().map(|file| file.trim_start_matches('/'));
                let wanted = inside.filter(|file| is_source(file) && (folder == path || *file == path));
                files.extend(wanted.map(|file| (scope, file.to_owned())));
            }
        }
        Self(files)
    }

    pub fn paths(&self) -> Vec<&str> {
        self.0.iter().map(|(_, path)| path.as_str()).collect()
    }
}

impl Api {
    /// `text_of` reads one of the files.
    pub fn read(files: &ApiFiles, text_of: &(dyn Fn(&str) -> Option<String> + Sync)) -> Self {
        let parse = |(scope, path): (_, String)| {
            Some((scope, syntax::parse(&text_of(&path)?, syntax::Dialect::of(&path)), path))
        };
        let parsed: Vec<_> = files.0.par_iter().cloned().map(parse).collect();
        let mut api = Api {
            complete: parsed.iter().all(|file| file.as_ref().is_some_and(|(_, file, _)| file.skipped().is_none())),
            ..Api::default()
        };
        for (scope, file, path) in parsed.iter().flatten() {
            let is_api = |function: &Function| {
                function.access() == Access::Public && !function.name().starts_with('$') && !function.is_named("init")
            };
            api.functions.extend(
                file.functions().filter(is_api).filter_map(|declared| Some(function((*scope)?, declared, path))),
            );
        }
        api.functions.sort_by_key(|function| (function.name.to_ascii_lowercase(), function.scope as u8));
        api.functions
            .dedup_by(|later, first| later.scope == first.scope && later.name.eq_ignore_ascii_case(&first.name));
        parsed.iter().flatten().filter(|(scope, ..)| scope.is_none()).for_each(|(_, file, _)| api.read_defaults(file));
        api.settings.sort_by_key(|setting| setting.name.to_lowercase());
        api.follow_references();
        api
    }

    /// Only names, types and literal defaults: nothing of the framework's prose or code.
    pub fn signatures_only(mut self) -> Self {
        let is_literal = |code: &String| {
            let file = syntax::parse(&format!("x = {code}"), syntax::Dialect::Script);
            let value = file.root().children().next().and_then(|assignment| assignment.child(Role::Value));
            code.len() <= 40 && (matches!(code.as_str(), "{}" | "[]") || value.and_then(Node::constant).is_some())
        };
        for function in &mut self.functions {
            (function.doc, function.source) = (String::new(), None);
            for parameter in &mut function.parameters {
                (parameter.doc, parameter.default) = (String::new(), parameter.default.take().filter(is_literal));
            }
        }
        self.settings.iter_mut().for_each(|setting| setting.default = setting.default.take().filter(is_literal));
        Self { complete: false, ..self }
    }

    /// Assignments to `application.$wheels`.
    fn read_defaults(&mut self, file: &File) {
        for assignment in file.root().descendants().filter(|node| node.kind() == Kind::Assign) {
            let (Some(path), Some(value)) =
                (assignment.child(Role::Target).and_then(Node::path), assignment.child(Role::Value))
            else {
                continue;
            };
            match path[..] {
                ["application", "$wheels", "functions", name] => {
                    let functions =
                        self.functions.iter_mut().filter(|function| function.name.eq_ignore_ascii_case(name));
                    let configurable = functions.filter(|function| {
                        matches!(
                            function.scope,
                            ApiScope::Global | ApiScope::Model | ApiScope::Controller | ApiScope::View
                        )
                    });
                    for parameter in configurable.flat_map(|function| &mut function.parameters) {
                        parameter.default = parameter
                            .default
                            .take()
                            .or(value.entry(&parameter.name).map(|default| default.text().into()));
                    }
                }
                ["application", "$wheels", name] if !name.starts_with('$') => {
                    let default =
                        value.constant().filter(|_| !assignment.is_conditional()).map(|_| value.text().to_owned());
                    match self.settings.iter_mut().find(|setting| setting.name.eq_ignore_ascii_case(name)) {
                        Some(setting) => {
                            setting.default = setting.default.take().filter(|first| Some(first) == default.as_ref())
                        }
                        None => self.settings.push(ApiSetting { name: name.into(), default }),
                    }
                }
                _ => {}
            }
        }
    }

    /// `[see:findAll]` stands for that function's text on the same argument.
    fn follow_references(&mut self) {
        let mut texts = HashMap::new();
        for function in &self.functions {
            for parameter in function.parameters.iter().filter(|parameter| !parameter.doc.is_empty()) {
                texts
                    .entry((function.name.to_lowercase(), parameter.name.to_lowercase()))
                    .or_insert(parameter.doc.clone());
            }
        }
        for parameter in self.functions.iter_mut().flat_map(|function| &mut function.parameters) {
            let follow = |doc: &&String| texts.get(&(tag(doc, "see")?.to_lowercase(), parameter.name.to_lowercase()));
            parameter.doc =
                std::iter::successors(Some(&parameter.doc), follow).take(4).last().cloned().unwrap_or_default();
        }
    }
}

/// The value of a line that starts with `[name: value]`.
fn tag<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    Some(line.trim().strip_prefix('[')?.strip_prefix(name)?.strip_prefix(':')?.split_once(']')?.0.trim())
}

fn function(scope: ApiScope, declared: Function, path: &str) -> ApiFunction {
    let doc = declared.doc().unwrap_or_default();
    let tagged = |name| doc.lines().find_map(|line| tag(line, name)).unwrap_or_default().to_owned();
    let prose = doc
        .lines()
        .take_while(|line| !line.starts_with('@'))
        .filter(|line| tag(line, "section").or(tag(line, "category")).is_none());
    let parameters = declared.parameters().filter(|parameter| !parameter.name().starts_with('$')).map(|parameter| {
        let mut described = doc.lines().filter_map(|line| line.strip_prefix('@')?.split_once(char::is_whitespace));
        ApiParameter {
            name: parameter.name().into(),
            type_name: parameter.type_name().unwrap_or_default().into(),
            required: parameter.is_required() && parameter.default().is_none(),
            default: parameter.default().map(|default| default.text().into()),
            aliases: Vec::new(),
            doc: described
                .find(|(name, _)| parameter.is_named(name))
                .map(|(_, text)| text.trim().into())
                .unwrap_or_default(),
        }
    });
    let mut function = ApiFunction {
        name: declared.name().into(),
        scope,
        returns: declared.return_type().unwrap_or_default().into(),
        parameters: parameters.collect(),
        reserved: Vec::new(),
        section: tagged("section"),
        category: tagged("category"),
        doc: prose.collect::<Vec<_>>().join("\n").trim().into(),
        source: Some((path.into(), declared.file().lines().line(declared.name_span().start as usize) + 1)),
    };
    // A function may leave its aliases to a helper in the same file, to which it hands its arguments.
    let hands_on = |call: &syntax::Call| {
        call.name().starts_with('$') && call.arguments().any(|argument| argument.value().is_identifier("arguments"))
    };
    let helpers = declared.calls().filter(hands_on).filter_map(|call| declared.file().function(call.name()));
    for call in std::iter::once(declared).chain(helpers).flat_map(|body| body.calls()) {
        let list = |name| call.named(name).and_then(Node::constant).unwrap_or_default();
        if call.is_named("$args") {
            list("combine").split(',').for_each(|group| add_alias(&mut function, group.split('/').collect()));
            function.reserved.extend(list("reserved").split(',').filter(|name| !name.is_empty()).map(Into::into));
        } else if call.is_named("$combineArguments") {
            let required = call.named("required").and_then(Node::boolean).filter(|required| *required).map(|_| "!");
            add_alias(&mut function, list("combine").split(',').chain(required).collect());
        }
    }
    function
}

/// `group` is a name, its alias and, if one of them is required, `!`.
fn add_alias(function: &mut ApiFunction, group: Vec<&str>) {
    let [name, alias, ref rest @ ..] = group[..] else { return };
    if let Some(parameter) = function.parameters.iter_mut().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    {
        parameter.required |= rest == ["!"];
        if !parameter.aliases.iter().any(|known| known == alias) {
            parameter.aliases.push(alias.into());
        }
    }
}
