/** Reads which migrations the app's database records, and changes nothing. */
component extends="wheels.Migrator" {

	/** As `Outcome` in jobs/migrate.rs. */
	struct function readLedger(required job, required boolean listsTables) {
		init();
		variables.job = arguments.job;
		variables.wheelsSettings = application.wheels;
		var ledger = {
			"datasource": wheelsSettings.dataSourceName,
			"product": job.database.product,
			"allowsDown": wheelsSettings.allowMigrationDown ? true : false,
			"recorded": recordedVersions()
		};
		// Only now is the table's name settled.
		ledger["isNew"] = !job.database.hasTable(wheelsSettings.migratorTableName);
		if (job.order.app.database == "test") {
			ledger["stamp"] = job.database.stamp();
			if (listsTables && !len(ledger.stamp)) {
				ledger["listing"] = new wheelslsp.Tables().list(job);
			}
		}
		return ledger;
	}

	private boolean function has(required string functionName) {
		return structKeyExists(variables, functionName);
	}

	/** Older Wheels creates its tables on reading them, and takes any error for "none". */
	private array function recordedVersions() {
		if (has("$detectSystemTables")) {
			$detectSystemTables(appKey = "wheels");
		}
		var table = wheelsSettings.migratorTableName;
		if (job.database.hasTable(table)) {
			var level = wheelsSettings.keyExists("migrationLevel") ? " WHERE core_level = #val(wheelsSettings.migrationLevel)#" : "";
			return versionsIn(table & level);
		}
		// The table of Wheels 2, which later versions take over at their first migration.
		return job.database.hasTable("migratorversions") ? versionsIn("migratorversions") : [];
	}

	private array function versionsIn(required string source) {
		var rows = job.database.run("SELECT version FROM #source#");
		return queryColumnData(rows, "version").map((version) => toString(version));
	}

}
