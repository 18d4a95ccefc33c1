//! What the command line does around the registry.

use crate::support::{BINARY, Run, Sandbox, program};

#[apply(test!)]
fn help_comes_from_the_registry() {
    let sandbox = Sandbox::empty();
    let overview = sandbox.run(&["--help"]).expect(0).stdout;
    assert!(commands::COMMANDS.0.iter().all(|command| overview.contains(command.name)), "{overview}");

    let model = sandbox.run(&["g", "model", "-h"]).expect(0).stdout;
    assert!(model.contains("--belongs-to") && model.contains("Example: wheels-lsp generate model"), "{model}");
    assert_eq!(sandbox.run(&["help", "generate", "model"]).stdout, model);
    assert!(sandbox.run(&["new", "--help"]).stdout.contains("--datasource"));
}

#[apply(test!)]
fn every_help_has_an_example_and_describes_each_argument() {
    let sandbox = Sandbox::empty();
    let mut names: Vec<_> = ["lsp", "mcp", "mcp wheels", "mcp lucee", "completions"].map(String::from).into();
    for command in commands::COMMANDS.0 {
        names.push(command.name.into());
        for verb in command.verbs_on(commands::Surface::Cli) {
            names.push(command.name_with(verb));
            for field in verb.fields() {
                assert!(field.description.whole().ends_with('.'), "{} {}", command.name_with(verb), field.name);
            }
        }
    }
    names.dedup();
    for name in names {
        let arguments: Vec<_> = name.split(' ').chain(["--help"]).collect();
        let help = sandbox.run(&arguments).expect(0).stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("wheels-lsp {name}")), "{help}");
    }
}

#[apply(test!)]
fn a_real_shell_completes_verbs_and_flags() {
    let bash = program("bash");
    let script = r#"source <("$0" completions bash)
        complete_line() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            "$(complete -p wheels-lsp | cut -d' ' -f2- | grep -o '_wheels[a-z_-]*')" "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"; }
        complete_line wheels-lsp generate cont
        complete_line wheels-lsp generate model --bel"#;
    let run = Run::of(Sandbox::empty().inside(bash).args(["-c", script, BINARY])).expect(0);
    assert_eq!(run.stdout, "controller\n--belongs-to\n");
}

#[apply(test!)]
fn mistakes_exit_2_or_3_with_the_way_out_and_change_nothing() {
    let sandbox = Sandbox::blog();
    let before = sandbox.files();
    for (line, exit_code, code, way_out) in [
        ("genrate model Tag", 2, "bad_input", "`generate`"),
        ("generate modle Tag", 2, "bad_input", "`model`"),
        ("generate model Tag --dry-rnu", 2, "bad_input", "`--dry-run`"),
        ("generate view posts edit extra", 2, "bad_input", "Usage"),
        ("generate model Post title", 2, "conflict", "--force"),
        ("generate model Tag --root nowhere", 3, "no_app", "--root"),
    ] {
        let arguments: Vec<_> = line.split(' ').collect();
        let report = sandbox.json(&arguments, exit_code);
        assert_eq!((&report["ok"], &report["error"]["code"]), (&false.into(), &code.into()), "{line}");
        let text = sandbox.run(&arguments).expect(exit_code);
        assert!(text.stdout.is_empty() && text.stderr.contains(way_out), "{line}: {}", text.stderr);
    }
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn the_app_is_found_from_a_subfolder_or_by_root() {
    let (blog, elsewhere) = (Sandbox::blog(), Sandbox::empty());
    let below = Run::of(blog.command(&["g", "view", "posts", "a"]).current_dir(blog.root.join("app/models"))).expect(0);
    assert_eq!(below.stdout, "  create  app/views/posts/a.cfm\n");
    elsewhere.run(&["--root", blog.root.to_str().unwrap(), "g", "view", "posts", "b"]).expect(0);
    assert!(blog.root.join("app/views/posts/b.cfm").exists());
}

#[apply(test!)]
fn colour_is_for_terminals_or_on_request() {
    let (sandbox, arguments) = (Sandbox::blog(), ["generate", "view", "posts", "a", "--dry-run"]);
    assert!(!sandbox.run(&arguments).stdout.contains('\x1b'));
    assert!(
        Run::of(sandbox.command(&arguments).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"))
            .stdout
            .contains("\x1b[32m")
    );
}

#[apply(test!)]
fn bare_mcp_prints_how_to_connect_and_writes_nothing() {
    let sandbox = Sandbox::empty();
    assert!(sandbox.run(&["mcp"]).expect(0).stdout.contains("mcp wheels"));
    assert!(sandbox.files().is_empty());
}
