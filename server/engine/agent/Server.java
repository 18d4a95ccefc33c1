package wheelslsp.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import lucee.loader.engine.CFMLEngineFactory;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.rewrite.RewriteValve;
import org.apache.tomcat.util.modeler.Registry;
import org.sqlite.SQLiteJDBCLoader;

/** The engine's main class: Tomcat with Lucee as its only servlet. Reading the same from XML takes a fifth of a start. */
public final class Server {
    static final String FOLDER = System.getProperty("catalina.base");
    static final String SERVLET = "lucee";

    public static void main(String[] arguments) {
        try {
            start();
            Files.writeString(Path.of(FOLDER, "ready"), "");
            Watchdog.watch();
        } catch (IOException | LifecycleException | RuntimeException error) {
            error.printStackTrace();
            // Lucee's threads would keep Java running.
            Runtime.getRuntime().halt(1);
        }
    }

    static Tomcat start() throws IOException, LifecycleException {
        CompletableFuture<Void> weaving = CompletableFuture.runAsync(Weaver::weaveLoadedClasses, Server::inBackground);
        EarlyStart earlyStart = new EarlyStart();
        earlyStart.begin();

        Registry.disableRegistry();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(FOLDER);
        tomcat.getEngine().setName("Catalina");
        tomcat.getHost().setAutoDeploy(false);
        tomcat.getHost().getPipeline().addValve(new RewriteValve());

        Connector connector = new Connector();
        connector.setProperty("address", "127.0.0.1");
        connector.setPort(Integer.getInteger("wheelslsp.port"));
        connector.setThrowOnFailure(true);
        connector.addLifecycleListener(event -> {
            // No job may run before each guard is in place.
            if (event.getType().equals(Lifecycle.BEFORE_START_EVENT)) {
                weaving.join();
            }
        });
        tomcat.setConnector(connector);

        StandardContext context = new StandardContext();
        context.setPath("");
        // On Java's command line, Windows would lose the letters that its code page lacks.
        context.setDocBase(Files.readString(Path.of(FOLDER, "web-root")));
        // Tomcat expects a listener to read `web.xml`, and to say so.
        context.addLifecycleListener(event -> context.setConfigured(true));
        tomcat.getHost().addChild(context);
        context.setIgnoreAnnotations(true);
        context.setFailCtxIfServletStartFails(true);
        context.addServletContainerInitializer(earlyStart, null);
        Tomcat.addServlet(context, SERVLET, "lucee.loader.servlet.jakarta.CFMLServlet").setLoadOnStartup(1);
        context.addServletMappingDecoded("/wheelslsp/index.cfm/*", SERVLET);

        tomcat.start();
        if (!context.getState().isAvailable()) {
            throw new LifecycleException("Lucee did not start.");
        }
        // Until here, every processor of a small machine was busy.
        inBackground(Server::loadSqlite);
        return tomcat;
    }

    /** For what Lucee or the first job would wait for, on another processor. */
    static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "wheelsLspStart");
        thread.setDaemon(true);
        thread.start();
    }

    /** That of Lucee's own bundle, once Lucee is up. */
    static ClassLoader coreLoader() {
        return CFMLEngineFactory.getInstance().getInfo().getClass().getClassLoader();
    }

    private static void loadSqlite() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception | LinkageError error) {
            // An app that uses SQLite is told at its first connection.
            error.printStackTrace();
        }
    }
}
