component extends="Controller" {

	function index() {
		posts = model("Post").findAll(order="createdAt DESC");
	}

	function show() {
		post = model("Post").findByKey(params.key);
		if (!IsObject(post)) {
			redirectTo(route="posts", error="There is no such post.");
		}
	}

}
