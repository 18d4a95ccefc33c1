component extends={{ parent|cfml }} hint={{ hint|cfml }} {

	function up() {
	}

	function down() {
	}

}
