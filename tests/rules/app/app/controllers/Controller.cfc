component extends="wheels.Controller" {

	function config() {
		protectsFromForgery();
	}

	private function requireLogin() {
		if (!StructKeyExists(session, "userId")) {
			redirectTo(route="posts");
		}
	}

}
