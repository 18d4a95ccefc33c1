<cfscript>
	// A slow, salted hash. It holds its own count of rounds, so that can be raised later.
	public string function hashOfPassword(required string text, string salt = GenerateSecretKey("AES"), numeric rounds = 600000) {
		var derived = GeneratePBKDFKey("PBKDF2WithHmacSHA256", arguments.text, arguments.salt, arguments.rounds, 256);
		return "pbkdf2-sha256:#arguments.rounds#:#arguments.salt#:#derived#";
	}

	public boolean function passwordMatches(required string text, required string stored) {
		var parts = ListToArray(arguments.stored, ":");
		if (ArrayLen(parts) != 4 || !Len(arguments.text)) {
			return false;
		}
		var expected = hashOfPassword(arguments.text, parts[3], parts[2]);
		return CreateObject("java", "java.security.MessageDigest").isEqual(expected.getBytes(), arguments.stored.getBytes());
	}

	// For beforeSave(). It hashes each changed property whose name ends in "password".
	public boolean function hashPasswords() {
		for (var name in ListToArray(propertyNames())) {
			if (ReFindNoCase("(password|passwd|passphrase)$", name) && Len(this[name] ?: "") && hasChanged(name)) {
				this[name] = hashOfPassword(this[name]);
			}
		}
		return true;
	}
</cfscript>
