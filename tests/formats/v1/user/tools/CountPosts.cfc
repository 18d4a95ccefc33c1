component extends="Tool" {

	variables.name = "count_posts";
	variables.description = "Tell the agent what this tool does, and when to use it.";
	variables.inputSchema = {
		"type": "object",
		"properties": {
			"text": {"type": "string", "description": "What to repeat."}
		},
		"required": ["text"]
	};

	// Under `wheels-lsp mcp wheels` this runs inside the app, so model("Post") works.
	public function exec(required struct args) {
		return toTextContent(args.text);
	}

}
