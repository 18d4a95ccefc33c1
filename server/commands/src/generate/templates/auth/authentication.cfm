<cfscript>
	// The guard. Call filters(through="requireUser") in the config() of a controller.
	private function requireUser() {
		if (IsObject(signedInUser())) {
			return;
		}
		if (ListFirst(params.controller, ".") == "api") {
			cfcontent(type="application/json; charset=utf-8", reset=false);
			renderText(text=SerializeJSON({"error": "Sign in first."}), status=401);
			return;
		}
		if (isGet()) {
			session.returnTo = requestedAddress();
		}
		redirectTo(route="signIn", error="Sign in first.", delay=true);
	}

	// The record of whoever is signed in, or false.
	private any function signedInUser() {
		return StructKeyExists(session, "userId") ? model({{ model|cfml }}).findByKey(session.userId) : false;
	}

	// From Wheels 4.1, a policy gets this as variables.user. It is empty for a guest.
	private any function $currentUserForPolicy() {
		var user = signedInUser();
		return IsObject(user) ? user : "";
	}

	private boolean function signedInAsAdmin() {
		var user = signedInUser();
		return IsObject(user) && IsBoolean(user.isAdmin) && user.isAdmin;
	}

	private function signInAndReturn(required numeric userId, required string message) {
		var address = session.returnTo ?: get("webPath");
		// A session id or a CSRF token that someone learnt before now must be worth nothing.
		SessionRotate();
		CSRFGenerateToken(forceNew=true);
		StructDelete(session, "returnTo");
		session.userId = arguments.userId;
		flashInsert(success=arguments.message);
		redirectTo(url=address, delay=true);
	}

	// It is put together from encoded pieces, so it cannot lead out of the app.
	private string function requestedAddress() {
		var path = request.cgi.path_info == request.cgi.script_name ? "" : request.cgi.path_info;
		var segments = ListToArray(path, "/").map(function(segment) {
			return Replace(EncodeForURL(segment), "+", "%20", "all");
		});
		var start = get("webPath") & (get("URLRewriting") == "On" ? "" : "index.cfm/");
		return start & ArrayToList(segments, "/") & (Len(request.cgi.query_string) ? "?" & request.cgi.query_string : "");
	}
</cfscript>
