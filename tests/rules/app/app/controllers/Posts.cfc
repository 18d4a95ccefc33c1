component extends="Controller" {

	function index() {
		posts = model("Post").findAll(include="user", order="title");
	}

	function show() {
		post = model("Post").findByKey(params.key);
		if (!IsObject(post)) {
			redirectTo(route="posts");
		}
	}

}
