//! The cases of a controller's spec. An action is requested only where the source shows that it needs no input.

use wheels::{Controller, Definition, Snapshot};

use crate::{spec_file::SpecWriter, template::cfml_string};

pub fn write(spec: &mut SpecWriter, controller: &Controller, snapshot: &Snapshot) {
    let name = cfml_string(&controller.name);
    let is_own = |action: &&Definition| Some(&*action.place().path) == controller.path.as_deref();
    let actions: Vec<_> = controller.actions().filter(is_own).collect();

    spec.case("loads with its actions");
    spec.statement(format!("var instance = {}(name={name}, params={{}})", spec.global("controller")));
    spec.expect("IsObject(instance)", "true");
    for action in &actions {
        spec.expect(&format!("StructKeyExists(instance, {})", cfml_string(action.name())), "true");
    }

    for action in actions.iter().filter(|action| needs_no_input(controller, action, snapshot)) {
        spec.case(format!("renders {}", action.name()));
        let params = format!("{{controller: {name}, action: {}}}", cfml_string(action.name()));
        spec.statement(format!(
            "var response = {}(params={params}, returnAs=\"struct\")",
            spec.global("processRequest")
        ));
        spec.expect("response.status", "200");
        spec.expect("Len(Trim(response.body)) > 0", "true");
    }
}

fn needs_no_input(controller: &Controller, action: &Definition, snapshot: &Snapshot) -> bool {
    let is_guarded = !controller.complete
        || controller.filters_for(action.name()).next().is_some()
        || controller.verifications.iter().any(|verification| verification.actions.includes(action.name()));
    let view = snapshot.view(&controller.name, action.name()).and_then(|path| snapshot.source(&path));
    let takes_input = |code: syntax::Node| {
        let mut names = code.descendants();
        names.any(|node| ["params", "session", "redirectTo"].iter().any(|name| node.is_named(name)))
    };
    !is_guarded && !takes_input(action.function().node()) && view.is_some_and(|view| !takes_input(view.root()))
}
