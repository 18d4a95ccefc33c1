package wheelslsp.agent;

import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.util.Properties;
import java.util.logging.Logger;

/** A JDBC driver that passes each connection on to a real one, which is not on the class path. */
public abstract class PassingDriver implements Driver {
    private final String protocol;
    private final int majorVersion;

    protected PassingDriver(String protocol, int majorVersion) {
        this.protocol = protocol;
        this.majorVersion = majorVersion;
    }

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith("jdbc:" + protocol + ":");
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties login) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return majorVersion;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return true;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getGlobal();
    }
}
