/** Lists or drops the tables and views of the development database's current schema. */
component {

	variables.catalogues = {
		SQLite: "SELECT name, type AS kind FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'",
		// What an extension such as PostGIS brought is not the app's.
		PostgreSQL: "SELECT relname AS name, CASE relkind WHEN 'v' THEN 'view' WHEN 'm' THEN 'materialized view' ELSE 'table' END AS kind
			FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
			AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')"
	};

	struct function perform(required job, required struct input) {
		var settings = application.wheels;
		variables.connection = {datasource: settings.dataSourceName};
		if (len(settings.dataSourceUserName)) {
			connection.append({username: settings.dataSourceUserName, password: settings.dataSourcePassword});
		}
		var product = request.wheelsLsp.databaseProduct;
		if (!catalogues.keyExists(product)) {
			return {};
		}
		var tables = queryExecute(catalogues[product] & " ORDER BY name", [], connection);
		if (!input.dryRun) {
			job.atomically(() => drop(tables, product));
		}
		return {"tables": queryColumnData(tables, "name").map((name) => toString(name))};
	}

	private function drop(required query tables, required string product) {
		if (product == "SQLite") {
			queryExecute("PRAGMA defer_foreign_keys = ON", [], connection);
		}
		for (var table in tables) {
			var name = '"' & replace(table.name, '"', '""', "all") & '"';
			queryExecute("DROP #table.kind# IF EXISTS #name# #product == 'PostgreSQL' ? 'CASCADE' : ''#", [], connection);
		}
	}

}
