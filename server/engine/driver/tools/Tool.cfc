/** The base of a drop-in tool, which sets the three variables and implements `exec(required struct args)`. */
abstract component {

	variables.name = "";
	variables.description = "";
	variables.inputSchema = {"type": "object"};

	public string function getName() {
		return variables.name;
	}

	public string function getDescription() {
		return variables.description;
	}

	public struct function getInputSchema() {
		return variables.inputSchema;
	}

	/** A tool's result of one text. Anything that is not text becomes JSON. */
	public struct function toTextContent(required any text) {
		var plain = isSimpleValue(arguments.text) ? toString(arguments.text) : serializeJSON(arguments.text);
		return {"content": [{"type": "text", "text": plain}]};
	}

	public any function model(required string name) {
		if (isNull(request.wheelsLsp)) {
			throw(message = "model() needs a running app. It works while `wheels-lsp mcp wheels` calls a tool in an app that has Wheels installed.");
		}
		// Wheels 2 has no global object, but mixes its helpers into every component of its own.
		var wheels = application.wo ?: application.wheels.dispatch;
		return wheels.model(arguments.name);
	}

}
