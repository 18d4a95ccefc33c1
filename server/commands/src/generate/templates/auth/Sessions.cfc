component extends="Controller" {

	function config() {
{% for call in inherited %}
		{{ call }}
{% endfor %}
		filters(through="servePages");
		filters(through="refuseLinks", only="create,delete");
	}

	function new() {
		problem = formHasExpired() ? "The form had expired. Please try again." : "";
	}

	function create() {
		var attempts = Hash(LCase(textParam("email")), "SHA-256");
		var seconds = secondsToWait(attempts);
		if (seconds > 0) {
			problem = "There were too many attempts. Try again in #seconds# seconds.";
			cfheader(name="Retry-After", value=seconds);
			renderView(action="new", status=429);
			return;
		}
		var password = IsSimpleValue(params.password ?: "") ? (params.password ?: "") : "";
		var user = model({{ model|cfml }}).authenticate(textParam("email"), password);
		if (IsObject(user)) {
			StructDelete(application.signInAttempts, attempts);
			signInAndReturn(user.key(), "You are signed in.");
		} else {
			problem = "That email address and password do not match.";
			renderView(action="new", status=422);
		}
	}

	function delete() {
		StructDelete(session, "userId");
		SessionRotate();
		redirectTo(route="signIn", success="You are signed out.", delay=true);
	}

	// Counts an attempt for an address, unless it must wait. After five the wait is 15 seconds, and doubles up to
	// 15 minutes. The count is in this server's memory, and is forgotten after an hour without an attempt.
	private numeric function secondsToWait(required string address) {
		lock name="signInAttempts" timeout=10 {
			application.signInAttempts = StructFilter(application.signInAttempts ?: {}, function(name, entry) {
				return DateDiff("n", entry.latest, Now()) < 60;
			});
			var earlier = application.signInAttempts[arguments.address] ?: {count: 0, latest: Now()};
			var pause = earlier.count < 5 ? 0 : Min(15 * 2 ^ (earlier.count - 5), 900);
			var seconds = pause - DateDiff("s", earlier.latest, Now());
			if (seconds <= 0) {
				application.signInAttempts[arguments.address] = {count: earlier.count + 1, latest: Now()};
			}
		}
		return seconds;
	}

}
