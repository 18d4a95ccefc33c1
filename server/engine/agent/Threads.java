package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Finds the threads and processes that a job leaves behind. */
public final class Threads {
    /** How long an interrupted thread gets to end. */
    private static final long STOP_MILLIS = 250;

    /** Each thread that started during the job, and whether it is the app's whatever it does. */
    private static final Map<Thread, Boolean> started = Collections.synchronizedMap(new WeakHashMap<>());
    private static final Set<Thread> pages = ConcurrentHashMap.newKeySet();
    private static volatile boolean hasStartedProcess;

    static void begin() {
        started.clear();
        hasStartedProcess = false;
    }

    public static void enterPage() {
        pages.add(Thread.currentThread());
    }

    public static void leavePage() {
        pages.remove(Thread.currentThread());
    }

    public static boolean servesPage() {
        return !pages.isEmpty();
    }

    static Object noteThread(Object self, Object[] arguments) {
        Thread thread = (Thread) self;
        // Tomcat's threads answer the client too. Those that serve a page say so themselves.
        if (!thread.getClass().getName().startsWith("org.apache.tomcat.")) {
            started.put(thread, isApps(thread));
        }
        return PROCEED;
    }

    private static boolean isApps(Thread thread) {
        if (isCfthread(thread)) {
            return true;
        }
        // Java and the database drivers keep threads for their own upkeep. Java's are in groups of their own.
        boolean isUpkeep = thread.getThreadGroup() != Thread.currentThread().getThreadGroup() || Connections.isOpening();
        return !isUpkeep && Reflection.isCalledFromCfml();
    }

    static Object noteProcess(Object self, Object[] arguments) {
        hasStartedProcess = true;
        return PROCEED;
    }

    /** Waits for CFML that is still running. An idle timer or pool will not end by itself. */
    static void await(long millis) throws InterruptedException {
        waitUntil(() -> pages.isEmpty() && known().keySet().stream().noneMatch(Threads::isWorking) && !hasChildren(), millis);
    }

    /** Returns whether all have ended. */
    static boolean stop() throws InterruptedException {
        if (hasChildren()) {
            Isolation.warn("A program that the app started was still running when the command ended, and was stopped.");
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        }
        Map<Thread, Boolean> left = known();
        left.entrySet().removeIf(it -> !it.getKey().isAlive() || !(it.getValue() || isWorking(it.getKey())));
        if (left.keySet().stream().anyMatch(Threads::isWorking)) {
            Isolation.warn("A thread that the app started was still running when the command ended, and was stopped.");
        }
        left.keySet().forEach(Thread::interrupt);
        if (pages.isEmpty() && waitUntil(() -> left.keySet().stream().noneMatch(Thread::isAlive), STOP_MILLIS)) {
            return true;
        }
        System.out.println("The engine exits, because these threads would not end: " + left.keySet() + pages);
        return false;
    }

    private static boolean hasChildren() {
        return hasStartedProcess && ProcessHandle.current().children().findAny().isPresent();
    }

    private static Map<Thread, Boolean> known() {
        synchronized (started) {
            return new HashMap<>(started);
        }
    }

    private static boolean isWorking(Thread thread) {
        return thread.isAlive() && (isCfthread(thread) || runsCfml(thread));
    }

    private static boolean isCfthread(Thread thread) {
        return thread.getClass().getName().equals("lucee.runtime.thread.ChildThreadImpl");
    }

    private static boolean runsCfml(Thread thread) {
        return Arrays.stream(thread.getStackTrace()).anyMatch(frame -> Reflection.isCfml(frame.getClassName()));
    }

    static boolean waitUntil(BooleanSupplier condition, long millis) throws InterruptedException {
        long deadline = System.currentTimeMillis() + millis;
        while (!condition.getAsBoolean()) {
            if (System.currentTimeMillis() > deadline) {
                return false;
            }
            Thread.sleep(2);
        }
        return true;
    }
}
