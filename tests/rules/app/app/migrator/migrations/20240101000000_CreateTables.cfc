component extends="wheels.migrator.Migration" {

	function up() {
		createTable("users").string("name,handle,mail_address").create();
		createTable("posts").string("title,status").text("body").integer("views,userId").timestamps().create();
		createTable("comments").text("body").integer("postId").create();
		createTable("drafts").string("title").integer("postId,user_id").create();
	}

}
