component extends="wheels.Test" {

	function test_a_book_needs_a_title() {
		book = model("Book").new(isbn="9780000000002");
		assert("!book.valid()");
	}

}
