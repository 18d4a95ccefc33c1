/** Says which tables and columns with data some statements would drop. It runs none of them. */
component {

	array function perform(required job, required struct input) {
		return job.database.withConnection((connection) => job.agent("DataGuard").rehearse(connection, input.statements));
	}

}
