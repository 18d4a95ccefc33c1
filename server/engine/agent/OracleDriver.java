package wheelslsp.agent;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** Loads Oracle's driver at the first connection. On the class path, it would slow down every engine's start. */
public final class OracleDriver extends PassingDriver {
    public OracleDriver() {
        super("oracle", 23);
    }

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        return Connections.whileOpening(() -> Drivers.load("oracle", "oracle.jdbc.OracleDriver")).connect(url, login);
    }
}
