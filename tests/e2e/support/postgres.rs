//! A real PostgreSQL server on loopback, for the length of one test.

use std::{fs, net::TcpListener, path::PathBuf, process::Command};

use tempfile::TempDir;

use super::{Run, Sandbox, program};

pub const USER: &str = "blogger";
pub const PASSWORD: &str = "s3cret-Pa55word";

pub struct Postgres {
    pub port: u16,
    programs: PathBuf,
    folder: TempDir,
}

impl Postgres {
    /// The test is ignored where PostgreSQL is not installed.
    pub fn start(databases: &[&str]) -> Self {
        // Debian keeps the server's programs off PATH.
        let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten().filter(|_| cfg!(unix));
        let initdb = debian.map(|version| version.path().join("bin/initdb")).filter(|path| path.exists()).max();
        let programs = initdb.unwrap_or_else(|| program("initdb")).parent().unwrap().to_owned();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = Self { port, programs, folder: tempfile::tempdir().unwrap() };
        fs::write(server.folder.path().join("password"), PASSWORD).unwrap();
        server.run("initdb", &["-D", "data", "-U", USER, "-A", "scram-sha-256", "--pwfile=password", "--no-sync"]);
        let options = format!("-h 127.0.0.1 -p {port} -F -c unix_socket_directories=");
        server.run("pg_ctl", &["start", "-D", "data", "-w", "-l", "log", "-o", &options]);
        databases.iter().for_each(|name| _ = server.query("postgres", &format!("CREATE DATABASE {name}")));
        server
    }

    /// Points the sample app at the databases `blog` and `blog_test`.
    pub fn serve_blog(&self, app: &Sandbox) {
        let datasource = |name| {
            let address = format!("jdbc:postgresql://127.0.0.1:{}/{name}", self.port);
            let login = format!("username: '{USER}', password: '{PASSWORD}'");
            format!(
                "this.datasources['{name}'] = {{class: 'org.postgresql.Driver', connectionString: '{address}', {login}}};"
            )
        };
        app.write("config/app.cfm", format!("<cfscript>{}</cfscript>", ["blog", "blog_test"].map(datasource).concat()));
    }

    pub fn query(&self, database: &str, sql: &str) -> String {
        let port = self.port.to_string();
        self.run("psql", &["-XAt", "-h", "127.0.0.1", "-p", &port, "-U", USER, "-d", database, "-c", sql])
    }

    /// What `pg_dump` writes, rows included.
    pub fn dump(&self, database: &str) -> String {
        self.run("pg_dump", &["-h", "127.0.0.1", "-p", &self.port.to_string(), "-U", USER, database])
    }

    fn run(&self, name: &str, arguments: &[&str]) -> String {
        Run::of(self.command(name).args(arguments)).expect(0).stdout.trim().to_owned()
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.current_dir(self.folder.path()).env("PGPASSWORD", PASSWORD);
        // The server refuses to run as root.
        #[cfg(unix)]
        {
            use std::os::unix::{fs::MetadataExt, process::CommandExt};
            const NOBODY: u32 = 65534;
            if [0, NOBODY].contains(&self.folder.path().metadata().unwrap().uid()) {
                std::os::unix::fs::chown(self.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
                command.uid(NOBODY).gid(NOBODY);
            }
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        _ = self.command("pg_ctl").args(["stop", "-D", "data", "-m", "immediate"]).output();
    }
}
