component extends="Controller" {

	function index() {
	}

}
