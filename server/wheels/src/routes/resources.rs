//! `resource` and `resources`. Their own routes are added when the block closes, after all that is declared inside.

use std::sync::Arc;

use project::inflect::hyphenize;

use super::{
    frame::{Block, Frame, Resource},
    mapper::{Mapper, block_options, origin},
    route::RouteProblemKind,
    single::Draft,
};
use crate::eval::{Invocation, Value};

const ACTIONS: [&str; 7] = ["index", "new", "create", "show", "edit", "update", "delete"];

/// The block, verb, action and path of each standard route, in the order of the table.
const STANDARD: [(Block, &str, &str, &str); 8] = [
    (Block::Collection, "get", "index", ""),
    (Block::Collection, "post", "create", ""),
    (Block::New, "get", "new", "new"),
    (Block::Member, "get", "edit", "edit"),
    (Block::Member, "get", "show", ""),
    (Block::Member, "patch", "update", ""),
    (Block::Member, "put", "update", ""),
    (Block::Member, "delete", "delete", ""),
];

impl Mapper<'_> {
    /// Returns whether the block is open for a callback.
    pub fn resource(&mut self, call: &mut Invocation) -> bool {
        call.bind("name,nested,path,controller,singular,plural,only,except,shallow,shallowPath,shallowName,constraints,callback,binding");
        let has_callback = self.config.at_least(4, 0, 0)
            && call.get("callback").is_some_and(|callback| matches!(callback.value, Value::Closure(_)));
        let nested = has_callback || call.flag("nested") == Some(true);
        if call.get("nested").is_some_and(|nested| matches!(nested.value, Value::Closure(_))) {
            self.refuse("a closure as the second argument lands in `nested`, not in `callback`", &call.place);
        }
        match call.text("name") {
            Some(names) if names.contains(',') && nested => {
                self.refuse("several resources in one call cannot be nested", &call.place);
                return false;
            }
            Some(names) if names.contains(',') => {
                for name in names.split(',').filter(|name| !name.is_empty()) {
                    self.open_resource(call, name, None);
                    self.end(&call.place);
                }
                return false;
            }
            Some(name) => self.open_resource(call, name, call.text("path")),
            None => {
                self.routes.complete = false;
                self.open(Frame { uncertain: true, ..block_options(call) });
            }
        }
        if !nested {
            self.end(&call.place);
        }
        has_callback
    }

    fn open_resource(&mut self, call: &Invocation, name: &str, path: Option<&str>) {
        let is_plural = call.name == "resources";
        let path = path.map_or_else(|| hyphenize(name), str::to_owned);
        let (singular, plural) = match is_plural {
            true => (
                call.text("singular").map_or_else(|| self.config.inflector.singularize(name), str::to_owned),
                name.to_owned(),
            ),
            false => (
                name.to_owned(),
                call.text("plural").map_or_else(|| self.config.inflector.pluralize(name), str::to_owned),
            ),
        };
        let controller = call.text("controller").unwrap_or(match self.config.resource_controller_naming.as_str() {
            "name" => name,
            "singular" => &singular,
            _ => &plural,
        });
        let resource = Resource {
            collection: if is_plural && singular.eq_ignore_ascii_case(&plural) {
                format!("{name}Index")
            } else {
                name.into()
            },
            member: singular.clone(),
            member_path: if is_plural { format!("{path}/[key]") } else { path.clone() },
            nested_path: if is_plural { format!("{path}/[{singular}Key]") } else { path.clone() },
            collection_path: path,
            actions: self.actions(call),
            map_format: call.flag("mapFormat").unwrap_or(self.map_format),
            origin: origin(call),
        };
        let parent = self.top().resource;
        let mut own = Frame {
            block: if is_plural { Block::Resources } else { Block::Resource },
            name: parent.as_ref().map(|parent| parent.member.clone()),
            path: parent.as_ref().map(|parent| parent.nested_path.clone()),
            controller: Some(controller.into()),
            resource: Some(Arc::new(resource)),
            parent_resource: parent,
            ..block_options(call)
        };
        own.uncertain |= !call.knows("nested,path,controller,singular,plural,only,except,mapFormat");
        self.routes.complete &= !own.uncertain;
        self.open(own);
    }

    fn actions(&mut self, call: &Invocation) -> Vec<String> {
        let is_strict = self.config.at_least(4, 0, 4);
        for item in [call.items("only"), call.items("except")].concat() {
            if !ACTIONS.iter().any(|action| item.is(action)) {
                self.routes.complete &= !is_strict;
                self.report(RouteProblemKind::UnknownAction(item.text), &item.place);
            }
        }
        // Earlier versions do not trim, so that `only="index, show"` loses `show`.
        let lists = |name, action: &str| {
            let mut items = call.text(name)?.split(',').map(|item| if is_strict { item.trim() } else { item });
            Some(items.any(|item| item.eq_ignore_ascii_case(action)))
        };
        let kept = ACTIONS
            .into_iter()
            .filter(|action| lists("only", action) != Some(false) && lists("except", action) != Some(true));
        kept.map(Into::into).collect()
    }

    pub fn add_resource_routes(&mut self) {
        let top = self.top();
        let Some(resource) = top.resource else { return };
        let format = if resource.map_format { "(.[format])" } else { "" };
        for (block, method, action, path) in STANDARD {
            if !resource.actions.iter().any(|kept| kept == action)
                || (action == "index" && top.block == Block::Resource)
            {
                continue;
            }
            self.open_side(block, &resource.origin.place);
            let draft = Draft {
                name: (!path.is_empty()).then(|| action.into()),
                pattern: Some(format!("{path}{format}")),
                methods: Some(method.into()),
                action: Some(action.into()),
                ..Draft::default()
            };
            self.add(draft, &resource.origin);
            self.stack.pop();
        }
    }
}
