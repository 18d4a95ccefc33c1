/**
 * The parent of every controller. A controller with its own config() must call super.config().
 */
component extends="wheels.Controller" {

	function config() {
		protectsFromForgery();
	}

}
