/** Drops the tables and views of the database's current schema. */
component extends="wheelslsp.Tables" {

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
		var listing = list(job);
		if (listing.keyExists("tables") && !input.dryRun) {
			job.atomically(() => {
				drop(listed);
				if (input.database == "test" && otherObjects.keyExists(product)) {
					queryColumnData(database.run(otherObjects[product]), "ddl").each((ddl) => database.run(ddl));
				}
			});
		}
		return listing;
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
