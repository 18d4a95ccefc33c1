<cfscript>
	// Copy this into Controller.cfc, and call filters(through="requireUser") in the config() of each controller to guard.
	private function requireUser() {
		currentUser = StructKeyExists(session, "userId") ? model("User").findByKey(session.userId) : false;
		if (!IsObject(currentUser)) {
			redirectTo(route="newSession", error="Sign in first.");
		}
	}
</cfscript>
