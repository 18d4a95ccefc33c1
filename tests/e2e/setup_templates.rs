//! `config-templates/`, which is generated from `setup` for the agents and written by hand for the editors.

use std::{env, path::Path};

use crate::{
    setup::{CLIENTS, setup},
    support::{BINARY, Run, Sandbox, assert_fresh, checkout, files_in, program},
};

#[apply(test!)]
fn the_config_templates_are_fresh() {
    for client in CLIENTS {
        let sandbox = Sandbox::blog();
        let report = Run::of(&mut setup(&sandbox, &[client, "--json"])).expect(0).json();
        let changes = report["changes"].as_array().unwrap();
        for path in changes.iter().map(|change| change["path"].as_str().unwrap()) {
            assert_fresh(&format!("config-templates/{client}/{path}"), &sandbox.read(path));
        }
        assert_eq!(files_in(&checkout().join("config-templates").join(client)).len(), changes.len(), "{client}");
    }
}

#[apply(test!)]
fn no_template_holds_a_placeholder_that_nothing_fills_or_a_dead_link() {
    let folder = checkout().join("config-templates");
    for path in files_in(&folder) {
        let mut text = std::fs::read_to_string(folder.join(&path)).unwrap();
        if path.starts_with("cursor") || path.starts_with("vscode") {
            text = text.replace("${workspaceFolder}", "");
        }
        assert!(!text.split('{').skip(1).any(|rest| rest.starts_with(char::is_alphabetic)), "{}", path.display());
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(folder.join(link).exists(), "{} links to {link}", path.display());
        }
    }
}

#[apply(test!)]
fn neovim_attaches_with_its_template() {
    let neovim = program("nvim");
    let sandbox = Sandbox::blog();
    let script = "dofile(arg[1]) vim.cmd.edit('app/models/Post.cfc')
        assert(vim.wait(240000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end))
        io.write(vim.lsp.get_clients()[1].server_info.name)";
    sandbox.write("attach.lua", script);
    let mut command = sandbox.inside(neovim);
    command.args(["--headless", "--clean", "-n", "-l", "attach.lua"]);
    command.arg(checkout().join("config-templates/neovim/wheels.lua"));
    let others = env::var_os("PATH").unwrap_or_default();
    let path = Path::new(BINARY).parent().map(Path::to_path_buf).into_iter().chain(env::split_paths(&others));
    command.env("PATH", env::join_paths(path).unwrap()).env("XDG_STATE_HOME", sandbox.home());
    assert_eq!(Run::of(&mut command).expect(0).stdout, "wheels-lsp");
}
