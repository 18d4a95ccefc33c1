component extends="Model" {

	function config() {
		belongsTo("post");
	}

}
