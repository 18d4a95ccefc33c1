component extends="Model" {

	function config() {
		belongsTo("user");
		hasMany("comments");
		enum(property="status", values="open,closed");
		property(name="lowerTitle", sql="LOWER(posts.title)");
		scope(name="popular", where="views > 100");
	}

}
