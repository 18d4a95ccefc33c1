/** Lists the tables and views of the database's current schema. */
component {

	variables.catalogues = {
		SQLite: "SELECT name, type AS kind FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'",
		// What an extension such as PostGIS brought is not the app's.
		PostgreSQL: "SELECT relname AS name, CASE relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' ELSE 'table' END AS kind
			FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
			AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')",
		H2: "SELECT table_name AS name, CASE table_type WHEN 'VIEW' THEN 'view' ELSE 'table' END AS kind
			FROM information_schema.tables WHERE table_schema = SCHEMA()",
		MySQL: "SELECT table_name AS name, CASE table_type WHEN 'VIEW' THEN 'view' ELSE 'table' END AS kind
			FROM information_schema.tables WHERE table_schema = DATABASE()"
	};

	/** As `Listing` in jobs/drop_tables.rs. Each one's name and kind stay in `listed`. */
	struct function list(required job) {
		variables.database = job.database;
		variables.product = database.product == "MariaDB" ? "MySQL" : database.product;
		if (!catalogues.keyExists(product)) {
			return {};
		}
		variables.listed = database.run(catalogues[product] & " ORDER BY name");
		var names = queryColumnData(listed, "name").map((name) => toString(name));
		var settings = application.wheels;
		var own = [settings.migratorTableName, settings.levelsTableName ?: "c_o_r_e_levels", settings.migratorLockTableName ?: "", database.STAMP_TABLE];
		return {"tables": names, "bookkeeping": names.filter((name) => own.findNoCase(name))};
	}

}
