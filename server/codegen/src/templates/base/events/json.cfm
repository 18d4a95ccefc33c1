<cfscript>
	// Wheels merges a JSON body into params, where "controller" and "action" would choose the code to run, and it fails on
	// a body of null. So it gets the body without those, and the whole of it is kept in request.jsonBody.
	(function(required struct sent) {
		if (!ReFindNoCase("^application/[^;]*json", sent.headers["Content-Type"] ?: "")) {
			return;
		}
		var text = IsBinary(sent.content) ? CharsetEncode(sent.content, "utf-8") : sent.content;
		var body = IsJSON(text) ? DeserializeJSON(text) : "";
		if (IsNull(body)) {
			sent.content = "";
		} else if (IsStruct(body)) {
			// DeserializeJSON() rounds a long number, so each is read as text.
			var quoted = text.replaceAll('\G((?:[^"\d-]++|"(?:[^"\\]++|\\.)*+")*+)(-?\d[\d.eE+-]*+)', '$1"$2"');
			request.jsonBody = IsJSON(quoted) ? DeserializeJSON(quoted) : body;
			var harmless = StructCopy(body);
			StructDelete(harmless, "controller");
			StructDelete(harmless, "action");
			if (StructCount(harmless) < StructCount(body)) {
				sent.content = SerializeJSON(harmless);
			}
		}
	})(request.wheels.httpRequestData ?: {headers: {}});
</cfscript>
