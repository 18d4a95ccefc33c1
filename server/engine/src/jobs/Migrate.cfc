/**
 * Takes the given steps, then reads back what the database records.
 *
 * Wheels' own migrateTo() orders versions as text and turns exceptions into prose, so only its bookkeeping is used.
 */
component extends="wheelslsp.Ledger" {

	struct function perform(required job, required struct input) {
		var outcome = readLedger(job, input.listsTables);
		if (input.steps.len()) {
			variables.ownTransactionMode = wheelsSettings.transactionMode;
			requireBookkeeping();
			outcome.append(underLock(() => takeAll(input)));
			outcome["recorded"] = recordedVersions();
		}
		return outcome;
	}

	/** These are private to Wheels, so any release may drop them. */
	private function requireBookkeeping() {
		var maker = has("$ensureSystemTables") ? "$ensureSystemTables" : "$getVersionsPreviouslyMigrated";
		for (var name in ["$setVersionAsMigrated", "$removeVersionAsMigrated", maker]) {
			if (!has(name)) {
				job.refuse("unknown_migrator", {"function": name});
			}
		}
	}

	/** Since 4.2, whoever migrates a database holds a lease in it. */
	private struct function underLock(required function work) {
		var hasLock = ["$acquireMigrationLock", "$renewMigrationLock", "$releaseMigrationLock"].every((name) => has(name));
		// Nothing deploys to a test database, and a lease left there by a killed run would hold up the next.
		variables.usesLock = hasLock && job.order.app.database != "test";
		if (!usesLock) {
			return work();
		}
		if (!awaitFreeLock()) {
			return {};
		}
		var lease = $acquireMigrationLock();
		try {
			return work();
		} finally {
			$releaseMigrationLock(lease);
		}
	}

	/** Wheels would wait too, but in silence, and past a cancel. Returns false if there was one. */
	private boolean function awaitFreeLock() {
		var deadline = getTickCount() + 1000 * (wheelsSettings.migrationLockTimeout ?: 300);
		var announced = "";
		while (has("migrationLockStatus") && !job.isCancelled()) {
			var status = migrationLockStatus();
			if (!status.held || status.expired) {
				break;
			}
			if (getTickCount() >= deadline) {
				job.refuse("migration_locked", {"host": job.shown(status.host)});
			}
			if (announced != status.owner) {
				announced = status.owner;
				job.emit({"kind": "waiting", "host": job.shown(status.host)});
			}
			sleep(250);
		}
		return !job.isCancelled();
	}

	private struct function takeAll(required struct input) {
		var outcome = {};
		var taken = 0;
		var dataGuard = job.agent("DataGuard");
		createTrackingTables();
		requirePlanToHold(input.steps);
		for (var step in input.steps) {
			if (job.isCancelled()) {
				break;
			}
			// Whoever agreed to revert a migration agreed to lose what it made.
			if (step.action == "up" && !isNull(input.mayDrop)) {
				dataGuard.watch(input.mayDrop);
			}
			job.liftTimeout();
			job.emit({"kind": "started"});
			try {
				take(step);
			} catch (any error) {
				outcome["failure"] = job.describe(error);
				break;
			}
			job.emit({"kind": "finished", "output": job.shown(request.$wheelsMigrationOutput)});
			taken++;
		}
		outcome["prevented"] = dataGuard.prevented();
		dataGuard.end();
		if (taken == input.steps.len() && !isNull(input.stamp)) {
			job.database.setStamp(input.stamp);
		}
		return outcome;
	}

	/** Another process may have migrated since the steps were planned, most likely while this one waited for it. */
	private function requirePlanToHold(required array steps) {
		var recorded = recordedVersions().toList();
		var seen = {};
		for (var step in steps) {
			var expectsRecord = step.action != "up" && step.action != "pretend";
			if (!seen.keyExists(step.version) && expectsRecord != (listFind(recorded, step.version) > 0)) {
				job.refuse("migrated_meanwhile");
			}
			seen[step.version] = true;
		}
	}

	private function take(required struct step) {
		request.$wheelsMigrationOutput = "";
		if (usesLock) {
			$renewMigrationLock();
		}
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
		var optsOut = isBoolean(migration.useTransaction ?: "") && !migration.useTransaction;
		if (optsOut) {
			runWithoutTransaction(migration, step);
		} else {
			job.atomically(() => runAndRecord(migration, step));
		}
	}

	private function runWithoutTransaction(required migration, required struct step) {
		if (!has("$migrationUsesTransaction")) {
			job.send("warning", "#step.component#.cfc ran without a transaction, but the migrator of this version of Wheels ignores `this.useTransaction`.");
		}
		wheelsSettings.transactionMode = ownTransactionMode;
		try {
			runAndRecord(migration, step);
		} catch (any error) {
			job.send("warning", "#step.component#.cfc ran without a transaction, so what it did before it failed was not undone.");
			rethrow;
		}
	}

	private function runAndRecord(required migration, required struct step) {
		if (step.action != "up") {
			runHalf(migration, "down");
			$removeVersionAsMigrated(step.version);
		}
		if (step.action != "down") {
			runHalf(migration, "up");
			$setVersionAsMigrated(step.version, listRest(step.component, "_"));
		}
	}

	/** Since 4.1, Wheels does not count a step for which the migration has no function of its own. */
	private function runHalf(required migration, required string method) {
		request.append({"$wheelsMigrationDidExecute": false, "$wheelsMigrationDidWork": false});
		invoke(migration, method);
		if (has("$migrationStepIsPlaceholder") && $migrationStepIsPlaceholder(migration, method)) {
			throw(type = "migration", message = "The migration has no #method#() of its own. Write one, even if it is empty.");
		}
	}

	private function createTrackingTables() {
		if (has("$ensureSystemTables")) {
			$ensureSystemTables();
		} else {
			$getVersionsPreviouslyMigrated();
		}
	}

}
