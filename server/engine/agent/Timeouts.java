package wheelslsp.agent;

/** Lucee looks for slow requests on a thread of its own, and would stop one that is just beginning or ending. */
final class Timeouts {
    /** Such a request is listed as running, with a start time of zero. */
    static Object startTime(Object request, Object[] arguments) throws ReflectiveOperationException {
        long started = (Long) Reflection.get(request, "startTime");
        return started == 0 ? System.currentTimeMillis() : started;
    }
}
