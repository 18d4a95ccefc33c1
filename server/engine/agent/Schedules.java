package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.util.Collection;

/** Lets the app declare and list scheduled tasks, but neither runs nor keeps them. */
final class Schedules {
    private static volatile Object scheduler;

    static Object noteScheduler(Object self, Object[] arguments) {
        scheduler = self;
        return PROCEED;
    }

    static Object skip(Object self, Object[] arguments) {
        return null;
    }

    /** For work that the app expects to be done soon. */
    static Object decline(Object self, Object[] arguments) {
        Isolation.warn("The app asked for a scheduled or spooled task to run. The private engine runs none.");
        return null;
    }

    static void clear() throws ReflectiveOperationException {
        if (scheduler != null) {
            ((Collection<?>) Reflection.get(scheduler, "tasks")).clear();
        }
    }
}
