//! A real MariaDB server on loopback, for the length of one test.

use std::{
    net::{TcpListener, TcpStream},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use super::{Run, Sandbox, program, wait_until};

pub struct MariaDb {
    pub port: u16,
    process: Child,
    _folder: TempDir,
}

impl MariaDb {
    /// The test is ignored where MariaDB is not installed.
    pub fn start(databases: &[&str]) -> Self {
        // Debian keeps the server off the PATH of ordinary users.
        let debian = Some(PathBuf::from("/usr/sbin/mariadbd")).filter(|path| path.exists());
        let daemon = debian.unwrap_or_else(|| program("mariadbd"));
        let folder = tempfile::tempdir().unwrap();
        let data = format!("--datadir={}", folder.path().join("data").display());
        let common = ["--no-defaults", &data, "--innodb-log-file-size=4M"];
        let mut install = Command::new(program("mariadb-install-db"));
        Run::of(install.args(common).args(["--auth-root-authentication-method=normal", "--skip-test-db"])).expect(0);

        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let socket = format!("--socket={}", folder.path().join("socket").display());
        let mut command = Command::new(daemon);
        // Without `--user` the server refuses to run as root. For anyone else it ignores the option.
        command.args(common).args(["--user=root", "--bind-address=127.0.0.1", &format!("--port={port}"), &socket]);
        let server = Self { port, process: command.stderr(Stdio::null()).spawn().unwrap(), _folder: folder };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        databases.iter().for_each(|name| _ = server.query("mysql", &format!("CREATE DATABASE {name}")));
        server
    }

    /// Points the sample app at the database `blog`.
    pub fn serve_blog(&self, app: &Sandbox) {
        let address = format!("jdbc:mysql://127.0.0.1:{}/blog", self.port);
        let source = format!("{{class: 'com.mysql.cj.jdbc.Driver', connectionString: '{address}', username: 'root'}}");
        app.write("config/app.cfm", format!("<cfscript>this.datasources['blog'] = {source};</cfscript>"));
    }

    pub fn query(&self, database: &str, sql: &str) -> String {
        self.run("mariadb", &[database, "--execute", sql])
    }

    /// What `mariadb-dump` writes, rows included.
    pub fn dump(&self, database: &str) -> String {
        self.run("mariadb-dump", &["--routines", database])
    }

    fn run(&self, name: &str, arguments: &[&str]) -> String {
        let login = ["--no-defaults", "--host=127.0.0.1", &format!("--port={}", self.port), "--user=root"];
        Run::of(Command::new(program(name)).args(login).args(arguments)).expect(0).stdout
    }
}

impl Drop for MariaDb {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
