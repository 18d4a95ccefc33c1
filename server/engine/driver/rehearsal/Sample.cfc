component accessors=true {

	property name="title" type="string";

	static {
		kinds = ["a", "b"];
	}

	function useDatabase() {
		var options = {datasource: "sample", result: "local.outcome"};
		transaction {
			queryExecute("CREATE TABLE posts (id INTEGER PRIMARY KEY, title VARCHAR(20), at DATETIME)", [], options);
			var values = [{value: "a", cfsqltype: "cf_sql_varchar"}, {value: now(), cfsqltype: "cf_sql_timestamp"}];
			queryExecute("INSERT INTO posts (title, at) VALUES (?, ?)", values, options);
			transaction action="commit";
		}
		var posts = queryExecute("SELECT * FROM posts", [], options);
		queryExecute("SELECT title FROM posts WHERE id > 0 ORDER BY title", [], {dbtype: "query"});
		dbinfo type="version" datasource="sample" name="local.version";
		dbinfo type="tables" datasource="sample" name="local.tables";
		dbinfo type="columns" table="posts" datasource="sample" name="local.columns";
		return serializeJSON(posts) & valueList(posts.title);
	}

	function useLanguage() {
		var data = deserializeJSON('{"a": [1, 2.5, "c"], "b": {"d": true}}');
		var words = listToArray("b,a,c").map((word) => uCase(word)).filter((word) => len(word)).sort("textnocase");
		data.append({words: words, ordered: structNew("ordered"), id: createUUID(), copy: duplicate(data)});
		objectLoad(objectSave(data));
		invoke(this, "setTitle", {title: reReplaceNoCase("a b", "\s+", "-", "all") & reFind("(a)", "a", 1, true).pos[1]});
		getMetadata(this).functions.each((it) => getMetadata(this[it.name]));
		try {
			throw(type = "Sample", message = evaluate("1 + 1"));
		} catch (Sample error) {
			data.frames = error.tagContext.len() + callStackGet().len();
		}
		var moment = dateAdd("d", 1, parseDateTime("2020-01-02 03:04:05"));
		var texts = [dateTimeFormat(moment, "iso"), dateFormat(moment, "yyyy"), numberFormat(1.5, "0.00"), isDate("x")];
		return texts.append([hash("a", "SHA-256"), hash("a"), hmac("a", "b"), toBase64(generateSecretKey("AES"))], true);
	}

	function useSystem() {
		var file = getTempFile(getTempDirectory(), "sample");
		fileWrite(file, "a", "utf-8");
		fileAppend(file, fileRead(file, "utf-8") & getFileInfo(file).size, "utf-8");
		directoryList(expandPath("/sample"), true, "query", "*.cfc");
		writeLog(file = "sample", text = "a");
		createObject("java", "java.lang.ProcessHandle").current().isAlive();
		createObject("java", "java.util.concurrent.ConcurrentHashMap").init().put("a", javacast("int", 1));
		createObject("java", "java.lang.System").getenv();
		http url="http://127.0.0.1:#cgi.server_port#/" method="HEAD" result="local.answer";
	}

}
