package wheelslsp.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;

/** Reaches classes that the agent cannot link against, since Lucee loads them in bundles of its own. */
final class Reflection {
    /** The parts of Lucee that pass a call from CFML on to Java. */
    private static final List<String> JAVA_CALLERS = List.of("lucee.runtime.reflection.", "lucee.transformer.dynamic.",
            "lucee.invoc.", "lucee.runtime.type.scope.util.SystemPropStruct");

    static Object get(Object owner, String name) throws ReflectiveOperationException {
        return field(owner.getClass(), name).get(owner);
    }

    static void set(Object owner, String name, Object value) throws ReflectiveOperationException {
        field(owner.getClass(), name).set(owner, value);
    }

    static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static Method declaredMethod(Class<?> owner, String name) throws NoSuchMethodException {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodException(owner.getName() + "." + name);
    }

    /** Calls a public method without arguments, and is much quicker about it than `call`. */
    static Object ask(Object owner, String name) throws ReflectiveOperationException {
        return owner.getClass().getMethod(name).invoke(owner);
    }

    /** Calls the first public method of that name that takes this many arguments. */
    static Object call(Object owner, String name, Object... arguments) throws ReflectiveOperationException {
        for (Method method : owner.getClass().getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
                method.setAccessible(true);
                return method.invoke(owner, arguments);
            }
        }
        throw new NoSuchMethodException(owner.getClass().getName() + "." + name);
    }

    /**
     * Whether the intercepted method runs because CFML called Java by itself. What Lucee does for its own purposes does
     * not count, nor what a library does once as it is loaded, such as a driver that starts its upkeep.
     */
    static boolean isCalledFromCfml() {
        return StackWalker.getInstance().walk(frames -> frames
                .filter(frame -> frame.getClassName().startsWith("lucee.") || frame.getMethodName().equals("<clinit>"))
                .findFirst()
                .filter(frame -> JAVA_CALLERS.stream().anyMatch(frame.getClassName()::startsWith))
                .isPresent());
    }

    /** Lucee marks the name of each class that it compiles a page to, and adds a number when it compiles it again. */
    static boolean isCfml(String className) {
        return className.endsWith("$cf") || className.contains("$cf$");
    }
}
