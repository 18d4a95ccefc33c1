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
		outcome["product"] = job.database.product;

		recordedVersions();
		outcome["isNew"] = !job.database.hasTable(wheelsSettings.migratorTableName);
		if (job.order.app.database == "test") {
			outcome["stamp"] = job.database.stamp();
		}
		variables.dataGuard = job.agent("DataGuard");
		if (input.steps.len()) {
			createTrackingTables();
		}
		for (var step in input.steps) {
			if (job.isCancelled()) {
				break;
			}
			// Whoever agreed to revert a migration agreed to lose what it made.
			if (step.action == "up" && !isNull(input.mayDrop)) {
				dataGuard.watch(input.mayDrop);
			}
			job.liftTimeout();
			job.emit({"finished": false, "output": ""});
			try {
				take(step);
			} catch (any error) {
				outcome["failure"] = job.describe(error);
				break;
			}
			job.emit({"finished": true, "output": job.shown(request.$wheelsMigrationOutput)});
		}
		outcome["prevented"] = dataGuard.prevented();
		dataGuard.end();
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
		if (job.database.hasTable(table)) {
			var level = wheelsSettings.keyExists("migrationLevel") ? " WHERE core_level = #val(wheelsSettings.migrationLevel)#" : "";
			return versionsIn(table & level);
		}
		// The table of Wheels 2, which later versions take over at their first migration.
		return job.database.hasTable("migratorversions") ? versionsIn("migratorversions") : [];
	}

	private array function versionsIn(required string source) {
		var rows = $query(datasource = wheelsSettings.dataSourceName, sql = "SELECT version FROM #source#");
		return queryColumnData(rows, "version").map((version) => toString(version));
	}

	private function createTrackingTables() {
		if (structKeyExists(variables, "$ensureSystemTables")) {
			$ensureSystemTables();
		} else {
			$getVersionsPreviouslyMigrated();
		}
	}

}
