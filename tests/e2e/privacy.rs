//! What was private stays private, and what was somebody's stays theirs.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
};

use crate::{
    setup::report,
    support::{BINARY, Run, Sandbox, ignore},
};

const ROUTES: &str = "config/routes.cfm";
const MODEL: &str = "app/models/Post.cfc";

fn mode(path: impl AsRef<Path>) -> u32 {
    fs::metadata(path).unwrap().mode() & 0o7777
}

fn set_mode(path: impl AsRef<Path>, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn owner(path: impl AsRef<Path>) -> (u32, u32) {
    fs::metadata(path).map(|found| (found.uid(), found.gid())).unwrap()
}

fn blog_of(user: u32, group: u32) -> Sandbox {
    let sandbox = Sandbox::blog();
    if owner(&sandbox.root).0 != 0 || chown(&sandbox.root, Some(user), None).is_err() {
        ignore("needs root, to give files to other users");
    }
    for entry in ignore::WalkBuilder::new(&sandbox.root).standard_filters(false).build() {
        chown(entry.unwrap().path(), Some(user), Some(group)).unwrap();
    }
    sandbox
}

#[apply(test!)]
fn a_private_file_stays_private_in_the_app_and_in_the_trash() {
    let sandbox = Sandbox::blog();
    sandbox.write(".mcp.json", r#"{"mcpServers": {"wheels": {"command": "other", "env": {"TOKEN": "secret"}}}}"#);
    for (path, mode) in [(".mcp.json", 0o600), (MODEL, 0o640), (ROUTES, 0o750)] {
        set_mode(sandbox.root.join(path), mode);
    }
    let replaced = report(&sandbox, &["claude", "--yes"], 0);
    let deleted = sandbox.json(&["destroy", "model", "Post", "--force"], 0);
    sandbox.json(&["generate", "route", "notes"], 0);

    assert_eq!([".mcp.json", ROUTES].map(|path| mode(sandbox.root.join(path))), [0o600, 0o750]);
    for (report, path, expected) in [(replaced, ".mcp.json", 0o600), (deleted, MODEL, 0o640)] {
        let copy = Path::new(report["trash"].as_str().unwrap()).join(path);
        assert_eq!(mode(&copy), expected);
        for folder in copy.ancestors().skip(1).take_while(|folder| folder.starts_with(sandbox.home())) {
            assert_eq!(mode(folder), 0o700, "{}", folder.display());
        }
    }
}

#[apply(test!)]
fn an_open_per_user_folder_is_closed_unless_it_has_other_uses() {
    let sandbox = Sandbox::blog();
    let (home, app) = (sandbox.home(), sandbox.home().join("apps/gone-0123456789ab"));
    let modes_after_a_command = || {
        [&home, &app].iter().for_each(|folder| set_mode(folder, 0o755));
        sandbox.run(&["doctor"]);
        [&home, &app].map(mode)
    };
    fs::create_dir_all(&app).unwrap();
    assert_eq!(modes_after_a_command()[0], 0o700);

    fs::write(home.join("letter.txt"), "").unwrap();
    assert_eq!(modes_after_a_command(), [0o755, 0o700]);
}

#[apply(test!)]
fn a_read_only_file_is_not_edited() {
    let sandbox = Sandbox::blog();
    set_mode(sandbox.root.join(ROUTES), 0o444);
    let before = sandbox.files();
    let refused = sandbox.json(&["generate", "scaffold", "Note", "text"], 1);
    assert_eq!(refused["error"]["message"], "config/routes.cfm: the file is read-only.");
    assert_eq!(sandbox.files(), before);
}

#[apply(test!)]
fn what_root_edits_or_creates_belongs_to_the_owner_of_the_app() {
    let sandbox = blog_of(1234, 5678);
    sandbox.json(&["generate", "scaffold", "Note", "text"], 0);
    sandbox.json(&["generate", "model", "Post", "title", "--force"], 0);
    report(&sandbox, &["cursor"], 0);
    for entry in ignore::WalkBuilder::new(&sandbox.root).standard_filters(false).build().flatten() {
        assert_eq!(owner(entry.path()), (1234, 5678), "{}", entry.path().display());
    }
}

#[apply(test!)]
fn a_file_that_a_teammate_edits_stays_its_owners() {
    let (sandbox, teammate) = (blog_of(1234, 5678), 4321);
    let scratch = sandbox.root.parent().unwrap();
    chown(scratch, Some(teammate), None).unwrap();
    set_mode(sandbox.root.join("config"), 0o770);
    // The checkout may be closed to other users.
    let program = scratch.join("wheels-lsp");
    fs::hard_link(BINARY, &program).or_else(|_| fs::copy(BINARY, &program).map(drop)).unwrap();
    let add_route = || Run::of(sandbox.inside(&program).args(["generate", "route", "notes"]).uid(teammate).gid(5678));

    set_mode(sandbox.root.join(ROUTES), 0o640);
    add_route().expect(1);
    set_mode(sandbox.root.join(ROUTES), 0o660);
    add_route().expect(0);
    assert!(sandbox.read(ROUTES).contains("notes"));
    assert_eq!((owner(sandbox.root.join(ROUTES)), mode(sandbox.root.join(ROUTES))), ((1234, 5678), 0o660));
    assert!(sandbox.files().keys().all(|path| !path.to_string_lossy().contains(".wheels-lsp-")));
}
