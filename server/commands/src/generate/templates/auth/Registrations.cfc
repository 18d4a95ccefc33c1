component extends="Controller" {

	function config() {
{% for call in inherited %}
		{{ call }}
{% endfor %}
		filters(through="servePages");
		filters(through="refuseLinks", only="create");
	}

	function new() {
		account = model({{ model|cfml }}).new();
		if (formHasExpired()) {
			account.email = textParam("email");
			showExpiredForm(account);
		}
	}

	function create() {
		var password = IsSimpleValue(params.password ?: "") ? (params.password ?: "") : "";
		account = model({{ model|cfml }}).new(properties={email: textParam("email"), password: password});
		var key = createOnce(account, fields());
		if (Len(key)) {
			signInAndReturn(key, "Your account is ready.");
		} else {
			renderView(action="new", status=422);
		}
	}

	private struct function fields() {
		return ["email": {label: "Email", type: "string", required: true}];
	}

}
