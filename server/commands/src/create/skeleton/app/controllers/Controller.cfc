/**
 * The parent of every controller. A controller with its own config() must call super.config().
 */
component extends="wheels.Controller" {

	include "base/all.cfm";

	function config() {
		protectsFromForgery();
		filters(through="followRoute");
	}

}
