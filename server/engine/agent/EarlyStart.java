package wheelslsp.agent;

import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import lucee.loader.engine.CFMLEngineFactory;
import org.apache.catalina.webresources.TomcatURLStreamHandlerFactory;

/** Starts Lucee beside Tomcat, and not after it. Lucee needs Tomcat's context only for its last step. */
final class EarlyStart implements ServletConfig, ServletContainerInitializer {
    private static final Map<String, String> PARAMETERS = Map.of("lucee-server-directory", Server.FOLDER);

    private final CompletableFuture<ServletContext> context = new CompletableFuture<>();
    private final FutureTask<?> lucee = new FutureTask<>(() -> CFMLEngineFactory.getInstance(this));

    void begin() {
        // Java takes one such factory. Lucee's can wrap Tomcat's, but Tomcat fails if it comes second.
        TomcatURLStreamHandlerFactory.register();
        Server.inBackground(lucee);
    }

    /** Tomcat calls this before it loads Lucee's servlet, which then finds Lucee up. */
    @Override
    public void onStartup(Set<Class<?>> classes, ServletContext started) throws ServletException {
        context.complete(started);
        try {
            lucee.get();
        } catch (ExecutionException | InterruptedException error) {
            throw new ServletException(error);
        }
    }

    @Override
    public ServletContext getServletContext() {
        return context.join();
    }

    @Override
    public String getServletName() {
        return Server.SERVLET;
    }

    @Override
    public String getInitParameter(String name) {
        return PARAMETERS.get(name);
    }

    @Override
    public Enumeration<String> getInitParameterNames() {
        return Collections.enumeration(PARAMETERS.keySet());
    }
}
