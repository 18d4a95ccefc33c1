/**
 * Takes the given steps, then reads back what the database records.
 *
 * Wheels' own migrateTo() orders versions as text and turns exceptions into prose, so only its bookkeeping is used.
 */
component extends="wheels.Migrator" {

	struct function perform(required job, required struct input) {
		init();
		variables.job = arguments.job;
		variables.wheelsSettings = application.wheels;
		var outcome = {"datasource": wheelsSettings.dataSourceName, "allowsDown": wheelsSettings.allowMigrationDown ? true : false};
		outcome["product"] = request.wheelsLsp.databaseProduct;

		recordedVersions();
		if (job.order.app.database == "test" && !hasTable(wheelsSettings.migratorTableName)) {
			// Outlives this job, so that a new database is still populated after a first migration that failed.
			fileWrite(server.wheelsLsp.folder & "/populate-due", "");
		}
		if (input.steps.len()) {
			createTrackingTables();
		}
		for (var step in input.steps) {
			if (job.isCancelled()) {
				break;
			}
			job.liftTimeout();
			job.emit({"finished": false, "output": ""});
			try {
				take(step);
			} catch (any error) {
				outcome["failure"] = job.describe(error);
				break;
			}
			job.emit({"finished": true, "output": job.redact(request.$wheelsMigrationOutput)});
		}
		outcome["recorded"] = recordedVersions();
		return outcome;
	}

	private function take(required struct step) {
		request.$wheelsMigrationOutput = "";
		if (step.action == "forget") {
			return $removeVersionAsMigrated(step.version);
		}
		if (step.action == "pretend") {
			return $setVersionAsMigrated(step.version, listRest(step.component, "_"));
		}
		request.$wheelsMigrationSQLFile = "#this.paths.sql#/#step.component#_#step.action#.sql";
		if (wheelsSettings.writeMigratorSQLFiles) {
			directoryCreate(this.paths.sql, true, true);
			fileWrite(request.$wheelsMigrationSQLFile, "");
		}
		var migration = createObject("component", this.paths.migrateComponents & "." & step.component).init();
		job.atomically(() => {
			if (step.action != "up") {
				migration.down();
				$removeVersionAsMigrated(step.version);
			}
			if (step.action != "down") {
				migration.up();
				$setVersionAsMigrated(step.version, listRest(step.component, "_"));
			}
		});
	}

	/** Changes nothing. Older Wheels creates its tables on reading them, and takes any error for "none". */
	private array function recordedVersions() {
		if (structKeyExists(variables, "$detectSystemTables")) {
			$detectSystemTables(appKey = "wheels");
		}
		var table = wheelsSettings.migratorTableName;
		if (hasTable(table)) {
			var level = wheelsSettings.keyExists("migrationLevel") ? " WHERE core_level = #val(wheelsSettings.migrationLevel)#" : "";
			return versionsIn(table & level);
		}
		// The table of Wheels 2, which later versions take over at their first migration.
		return hasTable("migratorversions") ? versionsIn("migratorversions") : [];
	}

	private array function versionsIn(required string source) {
		var rows = $query(datasource = wheelsSettings.dataSourceName, sql = "SELECT version FROM #source#");
		return queryColumnData(rows, "version").map((version) => toString(version));
	}

	private boolean function hasTable(required string table) {
		try {
			$query(datasource = wheelsSettings.dataSourceName, sql = "SELECT 1 FROM #table# WHERE 1 = 0");
			return true;
		} catch (database error) {
			// A table that is locked or forbidden is not missing, and must not look like "nothing applied".
			if (reFindNoCase("SQLITE_(BUSY|LOCKED|NOTADB|CORRUPT)|denied", error.message)) {
				job.refuse("database_down", {"name": wheelsSettings.dataSourceName, "cause": job.redact(error.message)});
			}
			return false;
		}
	}

	private function createTrackingTables() {
		if (structKeyExists(variables, "$ensureSystemTables")) {
			$ensureSystemTables();
		} else {
			$getVersionsPreviouslyMigrated();
		}
	}

}
