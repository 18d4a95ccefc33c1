<cfscript>
	// A filter. Wheels lets ?action= or a form field overrule the route, and so run any action past that route's middleware.
	private function followRoute() {
		var dispatched = request.wheels.params ?: {};
		// A spec calls an action without any route, and so does an address that is not rewritten.
		if ((dispatched.controller ?: "") != params.controller || get("URLRewriting") == "Off") {
			return;
		}
		var dispatcher = application.wheels.dispatch;
		var path = dispatcher.$getPathFromRequest(pathInfo=request.cgi.path_info, scriptName=request.cgi.script_name);
		var route = request.wheels.currentRoute ?: dispatcher.$findMatchingRoute(path=path);
		var asked = [controller: params.controller, action: variables.expiredAction ?: params.action];
		for (var part in ["controller", "action"]) {
			if (!Find("[#part#]", route.pattern) && Replace(route[part] ?: "", "-", "", "all") != Replace(asked[part], "-", "", "all")) {
				cfcontent(type="application/json; charset=utf-8", reset=false);
				renderText(text=SerializeJSON({"error": "The address chooses the #part#. Leave that parameter out."}), status=400);
				return;
			}
		}
		// A wildcard would be a way round the middleware of this controller's own routes.
		var isOpenWildcard = Find("[controller]", route.pattern) && !Len(route.middleware ?: "");
		for (var other in isOpenWildcard ? application.wheels.routes : []) {
			if ((other.controller ?: "") == params.controller && Len(other.middleware ?: "")) {
				renderNothing(status=404);
				return;
			}
		}
	}

	// A filter for controllers with pages. For another format, Wheels would answer 200 with nothing.
	private function servePages() {
		if (!IsSimpleValue(params.format ?: "") || !ArrayFindNoCase(["", "html"], params.format ?: "")) {
			renderText(text="This address has only an HTML page.", status=406);
		}
		params.format = "html";
	}

	// A filter. A wildcard route lets a GET reach an action that writes, and a GET needs no CSRF token.
	private function refuseLinks() {
		if (isGet() || isHead()) {
			renderNothing(status=405);
		}
	}

	// Wheels throws when a form is sent after its session has ended. In a controller with servePages(), nothing is saved
	// either, but the form's own action runs instead, and can show it again with what was typed.
	public function $verifyAuthenticityToken() {
		var policy = variables.$class.csrf.type;
		if (policy == "ignore" || (IsSimpleValue(params.authenticityToken ?: "") && $isVerifiedRequest())) {
			return;
		}
		if (policy == "abort") {
			abort;
		}
		if (!ArrayFindNoCase(filterNames(this), "servePages")) {
			Throw(type="Wheels.InvalidAuthenticityToken", message="This request has no valid authenticity token.");
		}
		var forms = {create: "new", update: "edit"};
		if (StructKeyExists(forms, params.action) && StructKeyExists(this, forms[params.action])) {
			variables.expiredAction = params.action;
			params.action = forms[params.action];
		} else {
			renderText(text="The page has expired, so nothing was changed. Go back, reload it and try again.", status=403);
			variables.$instance.abort = true;
		}
	}

	private boolean function formHasExpired() {
		return StructKeyExists(variables, "expiredAction");
	}

	private void function showExpiredForm(required any record) {
		arguments.record.addErrorToBase(message="The form had expired. Check it, and send it again.");
		renderView(status=403);
	}

	// A double click sends one form twice. The second time, this gives the key of the first record instead of saving.
	// It gives an empty key if the record is not valid.
	private string function createOnce(required any record, required struct fields) {
		var formId = IsSimpleValue(params.formId ?: "") && Len(params.formId ?: "") ? params.formId : CreateUUID();
		var sending = Hash(formId & SerializeJSON(arguments.record.properties()), "SHA-256");
		lock name="createOnce" timeout=10 {
			if (!StructKeyExists(application, "createdKeys") || StructCount(application.createdKeys) > 10000) {
				application.createdKeys = {};
			}
			var created = application.createdKeys;
		}
		lock name=sending timeout=60 {
			if (!StructKeyExists(created, sending) && arguments.record.saveChecked(arguments.fields)) {
				created[sending] = arguments.record.key();
			}
		}
		return created[sending] ?: "";
	}

	private array function filterNames(required any owner) {
		return ArrayMap(arguments.owner.filterChain("before"), function(filter) {
			return filter.through;
		});
	}
</cfscript>
