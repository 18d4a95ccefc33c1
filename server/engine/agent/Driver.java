package org.h2;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import wheelslsp.agent.H2;
import wheelslsp.agent.PassingDriver;

/** Has the name that apps give for H2's driver, and passes each connection on to the release that suits its file. */
public final class Driver extends PassingDriver {
    static {
        try {
            DriverManager.registerDriver(new Driver());
        } catch (SQLException error) {
            throw new ExceptionInInitializerError(error);
        }
    }

    public Driver() {
        super("h2", 2);
    }

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        return acceptsURL(url) ? H2.connect(url, login) : null;
    }
}
