// The seven REST actions, to copy. `wheels-lsp generate scaffold` writes them for a model, with views and specs.
component extends="Controller" {

	function config() {
		super.config();
		filters(through="refuseLinks", only="create,update,delete");
		filters(through="findArticle", only="show,edit,update,delete");
	}

	function index() {
		articles = model("Article").findAll(order="id DESC", page=Max(Int(Val(params.page ?: 1)), 1), perPage=25);
	}

	function show() {
	}

	function new() {
		article = model("Article").new();
	}

	function create() {
		article = model("Article").new();
		saveArticle("new");
	}

	function edit() {
	}

	function update() {
		saveArticle("edit");
	}

	function delete() {
		article.delete();
		redirectTo(action="index");
	}

	private function saveArticle(required string formAction) {
		article.title = params.article.title ?: "";
		if (article.save()) {
			redirectTo(action="show", key=article.key());
		} else {
			renderView(action=arguments.formAction, status=422);
		}
	}

	private function findArticle() {
		article = IsValid("integer", params.key ?: "") ? model("Article").findByKey(params.key) : false;
		if (!IsObject(article)) {
			renderText(text="There is no such article.", status=404);
		}
	}

	// A GET needs no CSRF token, so it must change nothing.
	private function refuseLinks() {
		if (isGet() || isHead()) {
			renderNothing(status=405);
		}
	}

}
