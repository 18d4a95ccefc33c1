package wheelslsp.agent;

import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The start and the end of a job, as the driver announces them. */
public final class Isolation {
    private static final int MAX_WARNINGS = 20;
    private static final Set<String> warnings = Collections.synchronizedSet(new LinkedHashSet<>());

    public static void begin(List<?> environment, List<?> properties, Map<?, ?> hosts, boolean sendsMail) {
        warnings.clear();
        Environment.set(environment);
        Environment.addProperties(properties);
        DatasourceUrl.useHosts(hosts);
        Mail.begin(sendsMail);
        Threads.begin();
    }

    /** `options` is the client's `JobOptions`. */
    public static void watch(String appRoot, Map<?, ?> options) throws UnmodifiableClassException {
        Sources.begin(appRoot);
        Connections.watch(Boolean.TRUE.equals(options.get("rollsBack")), Boolean.TRUE.equals(options.get("recordsQueries")));
        Databases.begin("leave".equals(options.get("missingDatabase")));
        FilesRun.begin(Boolean.TRUE.equals(options.get("recordsFiles")));
        if (Boolean.TRUE.equals(options.get("recordsLines"))) {
            Coverage.begin();
        }
    }

    /**
     * Ends what the job left running, after waiting `graceMillis` for it.
     *
     * Returns false if something would not end, so that the JVM must.
     */
    public static boolean stopWork(long graceMillis) throws InterruptedException {
        Threads.await(graceMillis);
        Connections.forbid();
        return Threads.stop();
    }

    public static void forgetState() throws ReflectiveOperationException {
        Connections.closeAll();
        Drivers.forget();
        Caught.forget();
        Dispatch.end();
        FilesRun.begin(false);
        Queries.take();
        Irreversible.takeRefusal();
        Schedules.clear();
        Leftovers.clear();
        Preloader.keepList();
        WovenClasses.keepNew();
    }

    static void warn(String warning) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(warning);
        }
    }

    public static List<String> warnings() {
        return new ArrayList<>(warnings);
    }
}
