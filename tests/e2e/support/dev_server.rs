//! An ordinary dev server for a sandbox's app: Lucee on Tomcat, on loopback, with nothing of wheels-lsp in it.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

use super::{Sandbox, checkout, java, wait_until};

const WEB_XML: &str = "<web-app metadata-complete='true'>
  <servlet>
    <servlet-name>files</servlet-name><servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class>
  </servlet>
  <servlet>
    <servlet-name>lucee</servlet-name><servlet-class>lucee.loader.servlet.jakarta.CFMLServlet</servlet-class>
    <init-param><param-name>lucee-server-directory</param-name><param-value>${catalina.base}</param-value></init-param>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping><servlet-name>files</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
  <servlet-mapping>
    <servlet-name>lucee</servlet-name><url-pattern>*.cfm</url-pattern><url-pattern>/index.cfm/*</url-pattern>
  </servlet-mapping>
  <mime-mapping><extension>css</extension><mime-type>text/css</mime-type></mime-mapping>
  <mime-mapping><extension>js</extension><mime-type>text/javascript</mime-type></mime-mapping>
</web-app>";

const SERVER_XML: &str = "<Server port='-1'><Service name='Catalina'>
  <Connector address='127.0.0.1' port='${dev.port}' bindOnInit='false'/>
  <Engine name='Catalina' defaultHost='localhost'><Host name='localhost' appBase='none' autoDeploy='false'>
    <Valve className='org.apache.catalina.valves.rewrite.RewriteValve'/>
    <Context path='' docBase='${dev.webroot}' ignoreAnnotations='true'><JarScanner scanClassPath='false'/></Context>
  </Host></Engine>
</Service></Server>";

/// Stops when it is dropped. Like any dev server, it sees new routes, models and columns only after a reload.
pub struct DevServer {
    pub port: u16,
    java: Child,
    _folder: TempDir,
}

impl DevServer {
    pub fn start(app: &Sandbox) -> Self {
        let java = java();
        let folder = tempfile::tempdir().unwrap();
        let rewrites = checkout().join("server/commands/src/create/skeleton/rewrite.config");
        for (path, text) in [
            ("conf/web.xml", WEB_XML),
            ("conf/server.xml", SERVER_XML),
            ("conf/Catalina/localhost/rewrite.config", &fs::read_to_string(rewrites).unwrap()),
        ] {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let jars = engine::install(&app.home().join("engine"), engine::Monitor::NONE).unwrap();
        let jars: Vec<_> = jars.class_path().collect();
        let property = |name: &str, path: &Path| format!("-D{name}={}", path.display());
        let java = Command::new(java)
            .args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-Djava.awt.headless=true"])
            .args(["-Dfile.encoding=UTF-8", "-Dlucee.enable.bundle.download=false", "-Dlucee.admin.enabled=false"])
            .args(["catalina.base", "catalina.home", "java.io.tmpdir"].map(|name| property(name, folder.path())))
            .args([property("dev.webroot", &app.root.join("public")), format!("-Ddev.port={port}")])
            .arg("-cp")
            .arg(std::env::join_paths(jars).unwrap())
            .args(["org.apache.catalina.startup.Tomcat", "--await"])
            .current_dir(&app.root)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { port, java, _folder: folder };
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        server
    }

    /// `path` starts with `/`.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }
}

impl Drop for DevServer {
    fn drop(&mut self) {
        _ = self.java.kill().and_then(|()| self.java.wait());
    }
}
