component extends="Controller" {

	function run() {
		post = model("Post").new();
		posts = model("Post").findAll();
	}

}
