//! What the user may want done. The registry turns an intent into a command.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Model,
    Controller,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intent {
    /// `attributes` are those that the code already passes, as `name:type`.
    GenerateModel {
        name: String,
        attributes: Vec<String>,
    },
    /// `name` is a path, such as `admin/Posts`.
    GenerateController {
        name: String,
        actions: Vec<String>,
    },
    /// A partial's `action` starts with `_`.
    GenerateView {
        controller: String,
        action: String,
    },
    /// The routes of a resource.
    GenerateRoute {
        name: String,
    },
    /// One route. `to` is like `pages#about`.
    GenerateNamedRoute {
        name: String,
        to: String,
        method: &'static str,
    },
    GenerateProperty {
        model: String,
        attribute: String,
    },
    GenerateSpec {
        subject: Subject,
        name: String,
    },
    RunSpecFile {
        path: String,
    },
    RunSuite {
        path: String,
        line: u32,
        title: String,
    },
    RunCase {
        path: String,
        line: u32,
        title: String,
    },
    MigrateToLatest,
}

impl Intent {
    /// `None` for names that the generator refuses.
    pub fn view(controller: &str, action: &str) -> Option<Self> {
        let is_valid = controller.split(['.', '/']).chain([action.trim_start_matches('_')]).all(project::is_identifier);
        is_valid.then(|| Self::GenerateView { controller: controller.replace('.', "/"), action: action.into() })
    }

    pub fn column(model: &str, name: &str, kind: &str) -> Option<Self> {
        let attribute = format!("{}:{kind}", project::inflect::uncapitalize(name));
        [model, name]
            .into_iter()
            .all(project::is_identifier)
            .then(|| Self::GenerateProperty { model: model.into(), attribute })
    }
}
