use super::*;

#[test]
fn embedded_signatures_follow_the_version_and_have_no_prose() {
    let has = |major, scope, name, parameter| {
        Api::embedded(major).function(&[scope], name).is_some_and(|found| found.parameter(parameter).is_some())
    };
    assert!(has(2, ApiScope::TableBuilder, "string", "null") && has(3, ApiScope::TableBuilder, "STRING", "allowNull"));
    assert!(has(4, ApiScope::Model, "scope", "where") && !has(3, ApiScope::Model, "scope", "where"));
    for api in [2, 3, 4].map(Api::embedded) {
        assert!(!api.complete && api.setting("tableNamePrefix").is_some());
        assert!(
            api.functions
                .iter()
                .all(|function| function.doc.is_empty() && function.parameters.iter().all(|own| own.doc.is_empty()))
        );
    }
}

#[test]
fn a_copy_of_wheels_gives_documentation_aliases_and_defaults() {
    let functions = r#"component {
        /**
         * Ties up.
         * [section: Model Class ]
         * @ropes Which ropes.
         */
        public boolean function moor(string ropes = "", numeric slack) { $args(name="moor", args=arguments, combine="ropes/rope/!", reserved="anchor"); }
        /** @ropes [see:moor]. */
        function unmoor(ropes) {}
        function $internal() {}
    }"#;
    let defaults = script(r#"application.$wheels.functions.moor = {slack = 2}; application.$wheels.tide = "low";"#);
    let names_in = |folder: &str| match folder {
        "model" => vec!["boats.cfc".to_owned()],
        "events/init" => vec!["functions.cfm".to_owned()],
        _ => Vec::new(),
    };
    let text_of = |path: &str| Some(if path == "model/boats.cfc" { functions.to_owned() } else { defaults.clone() });
    let api = Api::read(&ApiFiles::listed_by(names_in), &text_of);
    let [moor, unmoor] = &api.functions[..] else { panic!("{api:?}") };
    assert_eq!(moor.signature(), r#"moor(required string ropes="", numeric slack=2)"#);
    assert_eq!(
        (moor.doc.as_str(), moor.section.as_str(), &moor.reserved[..]),
        ("Ties up.", "Model Class", &["anchor".to_owned()][..])
    );
    assert_eq!(moor.parameter("rope").unwrap().doc, unmoor.parameters[0].doc);
    assert_eq!(api.setting("TIDE").unwrap().default.as_deref(), Some("\"low\""));
}
