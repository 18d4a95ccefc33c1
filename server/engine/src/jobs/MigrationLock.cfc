/** Says who holds Wheels' migration lock, after removing the lease that it was told to. */
component {

	struct function perform(required job, required struct input) {
		var migrator = createObject("component", "wheels.Migrator").init();
		if (!structKeyExists(migrator, "migrationLockStatus") || !structKeyExists(migrator, "releaseMigrationLock")) {
			return {"supported": false};
		}
		var status = migrator.migrationLockStatus();
		if (status.held && compare(status.owner, input.remove.owner ?: "") == 0) {
			// Without force, a lease that its holder has just renewed stays.
			migrator.releaseMigrationLock(force = !input.remove.expired);
			status = migrator.migrationLockStatus();
		}
		var outcome = {"supported": true};
		if (status.held) {
			outcome["holder"] = {
				"owner": toString(status.owner),
				"host": job.shown(status.host),
				"heldForSeconds": val(status.heldForSeconds),
				"expired": status.expired ? true : false
			};
		}
		return outcome;
	}

}
