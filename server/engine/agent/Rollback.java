package wheelslsp.agent;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;

/**
 * One transaction on one database, which is never committed.
 *
 * All of a job's connections to that database share it, so the app reads what it wrote. If the JVM dies, the database
 * rolls it back by itself.
 */
public final class Rollback {
    private static final List<Rollback> open = new ArrayList<>();

    private final DatabaseAddress address;
    private final String user;
    private final Connection connection;
    private final Irreversible irreversible;
    /** In one of these, MySQL itself refuses whatever would commit. */
    private final String xid = "'" + UUID.randomUUID() + "'";

    private Rollback(DatabaseAddress address, String user, Connection connection) throws SQLException {
        this.address = address;
        this.user = user;
        this.connection = connection;
        this.irreversible = new Irreversible(address.kind(), connection);
        connection.setAutoCommit(false);
        begin();
    }

    /** `opener` reads `login`, which this may add to. */
    static synchronized Connection join(DatabaseAddress address, Properties login, Callable<Connection> opener)
            throws Exception {
        String user = address.host() == null ? "" : login.getProperty("user", "");
        Rollback shared = open.stream().filter(it -> it.address.isSameAs(address) && it.user.equals(user)).findAny().orElse(null);
        if (shared == null) {
            if (address.kind().equals("PostgreSQL")) {
                // Otherwise one failed statement would fail all that follow.
                login.put("autosave", "always");
            }
            shared = new Rollback(address, user, opener.call());
            open.add(shared);
        }
        return Watcher.wrap(Proxies.of(Connection.class, new NestedConnection(shared.connection)), shared::check);
    }

    /** Takes back all that was written so far, and goes on. */
    public static synchronized void undo() throws SQLException {
        for (Rollback shared : open) {
            shared.rollBack();
            shared.begin();
        }
    }

    /** Some drivers commit when a connection is closed. */
    static synchronized void end() {
        for (Rollback shared : open) {
            try {
                shared.rollBack();
            } catch (SQLException broken) {
                // The database has ended the transaction.
            }
        }
        open.clear();
    }

    private void check(String sql) throws SQLException {
        irreversible.refuse(sql);
        if (address.kind().equals("SQLite")) {
            try {
                // A conflict or a trigger can end the transaction, and SQLite then commits each statement.
                run("BEGIN");
            } catch (SQLException isStillOpen) {
                // As it should be.
            }
        }
    }

    private void begin() throws SQLException {
        if (address.kind().equals("MySQL")) {
            run("XA START " + xid);
        }
    }

    private void rollBack() throws SQLException {
        if (!address.kind().equals("MySQL")) {
            check("");
            connection.rollback();
            return;
        }
        run("XA END " + xid);
        try (Statement statement = connection.createStatement()) {
            statement.execute("XA ROLLBACK " + xid);
            if (statement.getWarnings() != null) {
                Isolation.warn("Not everything was rolled back: " + statement.getWarnings().getMessage());
            }
        }
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
