component extends="Model" {

	function config() {
		protectedProperties(properties="passwordHash,isAdmin");
		validatesPresenceOf(properties="email");
		validatesFormatOf(properties="email", type="email", allowBlank=true);
		validatesUniquenessOf(properties="email", allowBlank=true);
		validate(methods="checkPassword");
		beforeSave(methods="hashNewPassword");
	}

	// The record with this address and password, or false.
	public any function authenticate(required string email, required string password) {
		var keys = keysWithText("email", arguments.email);
		var found = ArrayLen(keys) ? findByKey(key=keys[1], reload=true) : false;
		if (!IsObject(found)) {
			// An unknown address takes as long as a known one, so that the time gives nothing away.
			hashOfPassword(arguments.password & "-");
			return false;
		}
		return passwordMatches(arguments.password, found.passwordHash) ? found : false;
	}

	private function checkPassword() {
		var length = Len(this.password ?: "");
		if ((isNew() || length) && (length < 12 || length > 200)) {
			addError(property="password", message="Password must have between 12 and 200 characters");
		}
	}

	// The password itself is no column, and is never stored.
	private function hashNewPassword() {
		if (Len(this.password ?: "")) {
			this.passwordHash = hashOfPassword(this.password);
			StructDelete(this, "password");
		}
	}

}
