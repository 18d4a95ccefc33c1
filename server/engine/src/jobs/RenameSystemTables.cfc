/** Gives the migrator's tables of Wheels 3 their Wheels 4 names. */
component {

	struct function perform(required job, required struct input) {
		var migrator = createObject("component", "wheels.Migrator").init();
		if (!structKeyExists(migrator, "renameSystemTables")) {
			return {"supported": false, "sql": [], "errors": []};
		}
		var outcome = migrator.renameSystemTables(dryRun = input.dryRun);
		var errors = outcome.errors.map((message) => job.redact(message));
		if (!input.dryRun && !errors.len() && migrator.renameSystemTables(dryRun = true).sql.len()) {
			errors.append("The old tables are still there after the rename.");
		}
		return {"supported": true, "sql": outcome.sql, "errors": errors};
	}

}
