component extends="Model" {

	function config() {
		validatesPresenceOf(properties="title");
	}

}
