package wheelslsp.agent;

import static java.wheelslsp.Hooks.PROCEED;

import java.util.LinkedHashMap;
import java.util.Map;
import lucee.runtime.PageContext;
import lucee.runtime.type.UDF;

/** Follows a request through Wheels by the functions that it enters: how far it got, and what it put in the flash. */
public final class Dispatch {
    private static volatile PageContext followed;
    /** What would have ended the request, if its action never runs. */
    private static String lastGuard;
    private static boolean isInFilters;
    private static boolean hasPassedFilters;
    private static boolean hasReachedAction;
    private static final Map<Object, Object> flash = new LinkedHashMap<>();

    public static synchronized void follow(PageContext page) {
        followed = page;
        lastGuard = "";
        isInFilters = false;
        hasPassedFilters = false;
        hasReachedAction = false;
        flash.clear();
    }

    static void end() {
        followed = null;
    }

    /** The filter or middleware that kept the action from running, `verifies`, or "". */
    public static synchronized String haltedBy() {
        return hasReachedAction ? "" : lastGuard;
    }

    public static synchronized Map<Object, Object> flash() {
        return new LinkedHashMap<>(flash);
    }

    static Object noteCall(Object function, Object[] arguments) throws ReflectiveOperationException {
        if (arguments[0] == followed) {
            enter((UDF) function, (PageContext) arguments[0]);
        }
        return PROCEED;
    }

    private static synchronized void enter(UDF function, PageContext page) throws ReflectiveOperationException {
        switch (function.getFunctionName()) {
            case "flashInsert" -> flash.putAll((Map<?, ?>) page.argumentsScope());
            case "processAction", "$processAction" -> lastGuard = "";
            case "$runVerifications" -> lastGuard = "verifies";
            case "$runFilters" -> {
                // It runs a second time, for the filters after the action.
                lastGuard = isInFilters ? lastGuard : "";
                hasPassedFilters = isInFilters;
                isInFilters = true;
            }
            case "$callAction" -> hasReachedAction = true;
            default -> {
                if (!hasReachedAction && !hasPassedFilters) {
                    noteGuard(function, page);
                }
            }
        }
    }

    private static void noteGuard(UDF function, PageContext page) throws ReflectiveOperationException {
        String name = function.getFunctionName();
        if (isInFilters && !name.startsWith("$") && isCalledAsFilter(page)) {
            lastGuard = name;
        } else if (!isInFilters && name.equalsIgnoreCase("handle") && page.getActiveComponent() != null) {
            lastGuard = page.getActiveComponent().getName();
        }
    }

    private static boolean isCalledAsFilter(PageContext page) throws ReflectiveOperationException {
        UDF[] stack = (UDF[]) Reflection.ask(page, "getUDFs");
        return stack.length >= 3
                && stack[stack.length - 2].getFunctionName().equals("$invoke")
                && stack[stack.length - 3].getFunctionName().equals("$runFilters");
    }
}
