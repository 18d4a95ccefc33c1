/** Lists or drops the tables and views of the database's current schema. */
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

	/** Queries for the statements that drop whatever else a migration would fail to create a second time. */
	variables.otherObjects = {
		H2: "SELECT 'DROP ALL OBJECTS' AS ddl",
		MySQL: "SELECT CONCAT('DROP ', routine_type, ' `', REPLACE(routine_name, '`', '``'), '`') AS ddl
			FROM information_schema.routines WHERE routine_schema = DATABASE()",
		PostgreSQL: "SELECT format('DROP %s IF EXISTS %s CASCADE', o.type, o.identity) AS ddl
			FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
			WHERE d.refobjid = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
			AND o.type IN ('type', 'sequence', 'function', 'procedure', 'aggregate')
			AND d.objid NOT IN (SELECT objid FROM pg_depend WHERE deptype IN ('e', 'i'))"
	};

	struct function perform(required job, required struct input) {
		variables.database = job.database;
		variables.product = database.product == "MariaDB" ? "MySQL" : database.product;
		if (!catalogues.keyExists(product)) {
			return {};
		}
		var tables = database.run(catalogues[product] & " ORDER BY name");
		if (!input.dryRun) {
			job.atomically(() => {
				drop(tables);
				if (input.database == "test" && otherObjects.keyExists(product)) {
					queryColumnData(database.run(otherObjects[product]), "ddl").each((ddl) => database.run(ddl));
				}
			});
		}
		var names = queryColumnData(tables, "name").map((name) => toString(name));
		var settings = application.wheels;
		var own = [settings.migratorTableName, settings.levelsTableName ?: "c_o_r_e_levels", settings.migratorLockTableName ?: "", database.STAMP_TABLE];
		return {"tables": names, "bookkeeping": names.filter((name) => own.findNoCase(name))};
	}

	private function drop(required query tables) {
		var preludes = {SQLite: "PRAGMA defer_foreign_keys = ON", MySQL: "SET FOREIGN_KEY_CHECKS = 0"};
		if (preludes.keyExists(product)) {
			database.run(preludes[product]);
		}
		var quote = product == "MySQL" ? "`" : '"';
		var cascade = product == "PostgreSQL" || product == "H2" ? "CASCADE" : "";
		for (var table in tables) {
			database.run("DROP #table.kind# IF EXISTS #quote##replace(table.name, quote, quote & quote, 'all')##quote# #cascade#");
		}
	}

}
