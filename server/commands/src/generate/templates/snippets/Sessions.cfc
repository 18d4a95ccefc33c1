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

	private any function findUser(required string email) {
		var keys = model("User").keysWithText("email", arguments.email);
		return ArrayLen(keys) ? model("User").findByKey(keys[1]) : false;
	}

}
