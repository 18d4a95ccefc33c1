component extends="Controller" {
	function index() {
		posts = model("Post").findAll();
	}
}
