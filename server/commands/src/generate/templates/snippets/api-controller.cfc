// A read-only JSON controller to copy. `wheels-lsp generate api-resource` writes a whole one for a model.
component extends="Controller" {

	function config() {
		super.config();
		provides("json");
	}

	function index() {
		params.format = "json";
		var articles = model("Article").findAll(order="id", maxRows=100);
		var items = [];
		for (var article in articles) {
			ArrayAppend(items, {"id": article.id, "title": article.title});
		}
		renderWith(data=items);
	}

	function show() {
		params.format = "json";
		var article = IsValid("integer", params.key ?: "") ? model("Article").findByKey(params.key) : false;
		if (IsObject(article)) {
			renderWith(data={"id": article.id, "title": article.title});
		} else {
			renderWith(data={"error": "There is no such article."}, status=404);
		}
	}

}
