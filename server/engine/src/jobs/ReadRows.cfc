/** Runs one query on a connection of its own, on which the database refuses to write. */
component {

	struct function perform(required job, required struct input) {
		job.agent("Connections").reopenForReading();
		var connection = job.database.connectAnew();
		var reader = job.agent("ReadOnly");
		if (!reader.canEnforce(connection)) {
			return {"unenforceable": job.database.product};
		}
		try {
			return {"read": {"table": reader.query(connection, input.sql, input.limit), "secrets": job.keptSecrets()}};
		} catch (any error) {
			return {"refused": job.shown(error.message)};
		}
	}

}
