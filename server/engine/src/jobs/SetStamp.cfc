/** Notes in the test database what it was built from. */
component {

	boolean function perform(required job, required struct input) {
		job.database.setStamp(input.stamp);
		return true;
	}

}
