//! The jars, the Java, the certificates and the proxy that a machine already has.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
};

use super::*;
use crate::support::{file_server, java, program, wait_until};

#[apply(test!)]
fn without_maven_the_jars_of_other_tools_are_used_and_a_driver_is_fetched_when_needed() {
    let app = Sandbox::blog_on_wheels();
    let java_home = java().canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned();
    let source = Sandbox::empty();
    let jars = engine::install_all(&source.home().join("engine"), engine::Monitor::NONE).unwrap();
    let name = |jar: &Path| jar.file_name().unwrap().to_string_lossy().into_owned();
    let user = app.home().with_file_name("user");
    let run = |arguments: &[&str], repository: &str, exit| {
        let mut command = app.command(arguments);
        command.arg("--json").env("PATH", "").env("JAVA_HOME", &java_home).env("WHEELS_LSP_MAVEN_URL", repository);
        command.env("HOME", &user).env("USERPROFILE", &user).env_remove("COMMANDBOX_HOME").env_remove("LUCLI_HOME");
        Run::of(&mut command).expect(exit).json()
    };
    let install = |jar: &Path, path: String| {
        fs::create_dir_all(user.join(&path).parent().unwrap()).and_then(|()| fs::copy(jar, user.join(path))).unwrap();
    };

    assert_says(&complaint(&run(&["migrate"], "", 3)), &["lucee-", "Install Maven", "WHEELS_LSP_MAVEN_URL"]);
    for jar in jars.all() {
        match name(jar) {
            name if name.starts_with("lucee-") => {
                install(jar, ".CommandBox/server/1A-shop/lucee-7/WEB-INF/lib/lucee.jar".into())
            }
            name if name.starts_with("h2-") || name.starts_with("ojdbc") => {}
            name => install(jar, format!(".wheels/express/7/lib/ext/{name}")),
        }
    }
    run(&["migrate"], "", 0);

    crate::harm::h2::use_h2(&app, "2.3.232");
    let lack = complaint(&run(&["migrate"], "", 3));
    assert!(lack.contains("h2-2.3.232.jar") && !lack.contains("lucee-"), "{lack}");
    let in_repository = |jar: &Path| {
        let name = name(jar);
        let (artifact, version) = name.trim_end_matches(".jar").rsplit_once('-')?;
        let group =
            [("h2", "com/h2database"), ("ojdbc11", "com/oracle/database/jdbc")].iter().find(|it| it.0 == artifact)?.1;
        Some((format!("/{group}/{artifact}/{version}/{name}"), fs::read(jar).unwrap()))
    };
    let drivers: Vec<_> = jars.all().filter_map(|jar| in_repository(jar)).collect();
    let forged = file_server::serve(|_| drivers.iter().map(|(path, _)| (path.clone(), b"other".into())).collect());
    assert_says(&complaint(&run(&["migrate"], &forged, 3)), &["SHA-256"]);
    assert_eq!(run(&["migrate"], &file_server::serve(|_| drivers), 0)["database"]["kind"], "H2");
}

#[cfg(unix)]
#[apply(test!)]
fn a_stub_or_an_old_java_is_no_java() {
    use std::os::unix::fs::PermissionsExt;
    let app = Sandbox::blog_on_wheels();
    let stub = app.home().with_file_name("stub");
    fs::create_dir_all(stub.join("bin")).unwrap();
    for (script, said) in [
        ("echo 'Unable to locate a Java Runtime.' >&2; exit 1", "Unable to locate a Java Runtime"),
        ("echo 'openjdk version \"1.8.0_392\"' >&2; [ \"$1\" = -version ]", "older than Java 17"),
    ] {
        fs::write(stub.join("bin/java"), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(stub.join("bin/java"), fs::Permissions::from_mode(0o755)).unwrap();
        let run = |arguments: &[&str]| Run::of(app.command(arguments).env("JAVA_HOME", &stub));
        assert_says(&complaint(&run(&["migrate", "--json"]).expect(3).json()), &[said, "Install Java 17"]);
        assert_says(&run(&["doctor"]).expect(1).stdout, &[said, "Install Java 17"]);
    }
}

/// Gives every request the same `head`, and passes on its first line.
fn answering(head: &'static str) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            _ = sender.send(lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
            _ = write!(stream, "HTTP/1.1 {head}\r\nContent-Length: 0\r\n\r\n");
        }
    });
    (url, requests)
}

fn show_package(app: &Sandbox, registry: &str) -> Command {
    let mut command = app.command(&["packages", "show", "shop", "--json"]);
    command.env("WHEELS_LSP_PACKAGES_URL", registry).env_remove("NO_PROXY").env_remove("no_proxy");
    command
}

#[apply(test!)]
fn a_rate_limit_is_not_blamed_on_the_network_and_a_proxy_is_used() {
    let app = Sandbox::blog();
    let said = |command: &mut Command| complaint(&Run::of(command).expect(3).json());
    for head in ["403 Forbidden\r\nX-RateLimit-Remaining: 0\r\nX-RateLimit-Reset: 3600", "429 Slow down"] {
        let limited = said(show_package(&app, &answering(head).0).env("TZ", "UTC"));
        assert_says(&limited, &["rate limit", if head.starts_with("403") { "until 01:00" } else { "Wait" }]);
    }
    assert_says(&said(&mut show_package(&app, &answering("403 Forbidden").0)), &["403", "The server answered"]);

    let ((proxy, requests), port) = (answering("502 No way"), closed_port());
    said(show_package(&app, &format!("https://localhost:{port}")).env("HTTPS_PROXY", proxy));
    assert_says(&requests.try_recv().unwrap(), &[&format!("CONNECT localhost:{port}")]);
}

/// Elsewhere, only a change of the system's own store would show it.
#[cfg(target_os = "linux")]
#[apply(test!)]
fn an_authority_that_the_system_trusts_is_trusted() {
    let (app, site, port) = (Sandbox::blog(), Sandbox::empty(), closed_port());
    let openssl = |arguments: &str| {
        let mut command = site.inside(program("openssl"));
        command.args(arguments.split(' '));
        command
    };
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    Run::of(&mut openssl(&format!("{new} -subj /CN=Company -keyout ca.key -out ca.pem"))).expect(0);
    let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
    let signed = format!("{new} -subj /CN=site {extensions} -CA ca.pem -CAkey ca.key -keyout site.key -out site.pem");
    Run::of(&mut openssl(&signed)).expect(0);
    let mut serve = openssl(&format!("s_server -www -accept 127.0.0.1:{port} -cert site.pem -key site.key"));
    let mut server = serve.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());

    let registry = format!("https://127.0.0.1:{port}");
    let unknown = Run::of(&mut show_package(&app, &registry));
    let trusted = Run::of(show_package(&app, &registry).env("SSL_CERT_FILE", site.root.join("ca.pem")));
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_says(&complaint(&unknown.json()), &["certificate", "add that authority"]);
    assert_says(&complaint(&trusted.json()), &["is not in the registry's format"]);
}
