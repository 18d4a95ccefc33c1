package java.wheelslsp;

/**
 * What woven methods call first.
 *
 * It is on the boot class path, and in a package under `java`, because that is all that every class loader can see.
 */
public final class Hooks {
    /** An interceptor's answer when the method's own code should run. */
    public static final Object PROCEED = new Object();

    public interface Interceptor {
        /** Returns the method's result, or {@link #PROCEED}. `self` is null for a static method. */
        Object intercept(Object self, Object[] arguments) throws Exception;
    }

    public static volatile Interceptor[] interceptors;
    /** Which lines have run, once coverage is measured. */
    public static boolean[] lines;

    public static Object enter(int index, Object self, Object[] arguments) throws Exception {
        return interceptors[index].intercept(self, arguments);
    }
}
