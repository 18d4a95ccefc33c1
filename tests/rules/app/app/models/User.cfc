component extends="Model" {

	function config() {
		hasMany("posts");
		property(name="mail", column="mail_address");
	}

}
