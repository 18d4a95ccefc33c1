/**
 * Signs users in and out. The model User needs a property email and a method authenticate(password).
 */
component extends="Controller" {

	function new() {
	}

	function create() {
		var user = isPost() ? findUser(params.email ?: "") : false;
		if (IsObject(user) && user.authenticate(params.password ?: "")) {
			// A session id from before signing in must not stay valid.
			SessionRotate();
			session.userId = user.key();
			redirectTo(route="root");
		} else {
			flashInsert(error="That email address and password do not match.");
			redirectTo(route="newSession");
		}
	}

	function delete() {
		if (!isGet() && !isHead()) {
			StructDelete(session, "userId");
		}
		redirectTo(route="newSession");
	}

	// Wheels parses a where string, so only an address without quotes or spaces may go into one.
	private any function findUser(required string email) {
		var isPlain = ReFind("^[\w.+-]+@[\w.-]+$", arguments.email);
		return isPlain ? model("User").findOne(where="email = '#arguments.email#'") : false;
	}

}
