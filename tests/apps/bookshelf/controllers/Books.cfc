component extends="Controller" {

	function index() {
		books = model("Book").findAll(order="name");
	}

	function show() {
		book = model("Book").findOne(where="isbn = '#params.key#'");
		if (!IsObject(book)) {
			redirectTo(route="books");
		}
	}

}
