/** The driver has started the app and reached its database before this runs. */
component {

	boolean function perform(required job, required struct input) {
		return true;
	}

}
