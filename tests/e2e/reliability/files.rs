//! Files as other tools save them, and files that nobody should have.

use crate::support::Sandbox;

const MODEL: &str = "app/models/Post.cfc";
const ROUTES: &str = "config/routes.cfm";
const VIEW: &str = "app/views/posts/index.cfm";

const SAVED_AS: [fn(&str) -> Vec<u8>; 5] = [
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    // Windows-1252, for the letters used here.
    |text| text.chars().map(|letter| letter as u8).collect(),
];

#[apply(test!)]
fn edits_give_the_same_text_in_any_encoding_and_keep_it() {
    let files = [
        (
            MODEL,
            "// café\ncomponent extends=\"Model\" {\n\tfunction config() {\n\t\t/* é */ hasMany(\"posts\", dependent=\"delete\");\n\t}\n}\n",
        ),
        (
            ROUTES,
            "<cfscript>\n// déjà\nmapper()\n\t.get(name=\"mine\", to=\"posts##index\")\n\t.resources(\"tags\")\n\t.wildcard()\n.end();\n</cfscript>\n",
        ),
        (VIEW, "<cfoutput>\nÉté #linkTo(text=\"à\", route=\"mine\")#\n</cfoutput>\n"),
        (
            ".mcp.json",
            "{\n  \"mcpServers\": {\n    \"café\": {},\n    \"wheels\": { \"command\": \"wheels-lsp\", \"args\": [\"mcp\", \"wheels\"] }\n  }\n}\n",
        ),
    ];
    let edited = |save: fn(&str) -> Vec<u8>| {
        let app = Sandbox::blog();
        files.iter().for_each(|(path, text)| app.write(path, save(text)));
        app.write("app/models/Empty.cfc", "");
        app.write("app/controllers/Tags.cfc", "component extends=\"Controller\" {}");
        for command in [
            "fix",
            "generate route notes",
            "generate property Post slug:string:required",
            "rename route mine yours",
            "destroy resource Tag --yes",
            "setup claude --remove",
        ] {
            app.json(&command.split(' ').collect::<Vec<_>>(), 0);
        }
        files.map(|(path, _)| std::fs::read(app.root.join(path)).unwrap())
    };
    let plain = edited(|text| text.into()).map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(plain.iter().zip(files).all(|(after, (_, before))| after != before), "{plain:#?}");
    for save in SAVED_AS {
        assert_eq!(edited(save), plain.each_ref().map(|text| save(text)));
    }
}

#[apply(test!)]
fn a_file_beyond_the_limits_is_named_and_the_rest_is_checked() {
    let app = Sandbox::blog();
    app.write(VIEW, "x".repeat(40 << 20));
    app.write("app/views/posts/show.cfm", "<!--- ".repeat(100_000));
    app.write("app/models/Deep.cfc", format!("component {{ x = {}", "(".repeat(200_000)));
    app.write(MODEL, "component extends=\"Post\" { function config() { super.config(); config(); } }");
    let optional = "(a/".repeat(20_000);
    app.write(
        ROUTES,
        format!("<cfscript>include 'routes.cfm'; mapper().get(name='a', pattern='{optional}').end();</cfscript>"),
    );
    for folder in ["node_modules/a", "public/WEB-INF"] {
        app.write(&format!("{folder}/Broken.cfc"), "component {");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", app.root.join("app/views/loop")).unwrap();

    let report = app.json(&["analyze"], 0);
    let findings = report["findings"].as_array().unwrap().iter();
    let found: Vec<_> = findings.map(|it| (it["path"].as_str().unwrap(), it["rule"].as_str().unwrap())).collect();
    let unreadable = |path| (path, "unreadable-code");
    let others = [unreadable(VIEW), unreadable("app/views/posts/show.cfm"), (ROUTES, "invalid-route")];
    assert_eq!(found, [[unreadable("app/models/Deep.cfc"), (MODEL, "missing-parent")].as_slice(), &others].concat());
    assert_eq!(app.json(&["routes"], 0)["complete"], false);
    assert_eq!(app.json(&["inspect", "model", "Post"], 0)["models"][0]["complete"], false);
}
