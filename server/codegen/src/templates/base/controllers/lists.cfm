<cfscript>
	// Arguments for findAll(), from ?q=, ?sort=, ?page= and the key of a parent. Only `fields` can be searched or sorted.
	private struct function chosenListOptions(required any modelClass, required struct fields, numeric perPage = 25) {
		var options = {where: "", order: "#modelClass.primaryKey()# DESC", perPage: arguments.perPage, sortable: [], query: [:]};
		var conditions = [];
		for (var name in fields) {
			var field = fields[name];
			if (!StructKeyExists(field, "parent") && !ListFind("text,password", field.type)) {
				ArrayAppend(options.sortable, field.label);
				if (ReReplace(textParam("sort"), "^-", "") == field.label) {
					options.order = name & (Left(textParam("sort"), 1) == "-" ? " DESC" : " ASC");
					options.query["sort"] = textParam("sort");
				}
			} else if (field.type == "integer" && ReFind("^[0-9]{1,9}$", textParam(name))) {
				options.query[name] = Int(textParam(name));
				options.where &= (Len(options.where) ? " AND " : "") & "#name# = #Int(textParam(name))#";
				ArrayAppend(conditions, "#modelClass.sqlColumn(name)# = #Int(textParam(name))# AND");
			}
		}
		if (Len(textParam("q"))) {
			options.query["q"] = textParam("q");
			ArrayAppend(conditions, searchConditions(modelClass, fields, textParam("q")), true);
			var keys = modelClass.keysWhere(conditions, options.order);
		}
		options.isNarrowed = ArrayLen(conditions) > 0;
		var total = IsNull(local.keys) ? modelClass.count(where=options.where) : ArrayLen(keys);
		options.page = Max(1, Min(Int(Val(Left(textParam("page"), 9))), Ceiling(total / options.perPage)));
		if (!IsNull(local.keys)) {
			// The search has found its keys, so findAll() only has to fetch one page of them.
			var skipped = (options.page - 1) * options.perPage;
			options.where = modelClass.whereKeyIn(total ? ArraySlice(keys, skipped + 1, Min(options.perPage, total - skipped)) : []);
			setPagination(totalRecords=total, currentPage=options.page, perPage=options.perPage);
			options.page = 0;
		}
		return options;
	}

	private array function searchConditions(required any modelClass, required struct fields, required string text) {
		var pattern = {value: "%#arguments.text.replaceAll("[!%_\[]", "!$0")#%", type: "cf_sql_varchar"};
		var conditions = ["(1 = 0"];
		for (var name in fields) {
			if (ListFind("string,text,enum", fields[name].type) && ReFindNoCase("char|text|clob", modelClass.columnDataForProperty(name).dataType)) {
				ArrayAppend(conditions, ["OR LOWER(#modelClass.sqlColumn(name)#) LIKE LOWER(", pattern, ") ESCAPE '!'"], true);
			}
		}
		ArrayAppend(conditions, ")");
		return conditions;
	}

	private string function textParam(required string name) {
		var value = params[arguments.name] ?: "";
		return IsSimpleValue(value) ? Trim(ToString(value).replaceAll("\p{Cc}", " ")) : "";
	}

	// The address of this list with one choice changed, for an href.
	private string function listAddress(required string name, required string value) {
		var query = Duplicate(variables.listOptions.query ?: [:]);
		query[arguments.name] = arguments.value;
		var pairs = [];
		for (var key in query) {
			ArrayAppend(pairs, key & "=" & EncodeForURL(query[key]));
		}
		return "?" & ArrayToList(pairs, "&amp;");
	}

	private string function sortHeading(required string label) {
		var text = EncodeForHTML(arguments.label);
		if (!ArrayFind(variables.listOptions.sortable ?: [], arguments.label)) {
			return '<th scope="col">#text#</th>';
		}
		var sort = variables.listOptions.query.sort ?: "";
		var state = sort == label ? ' aria-sort="ascending"' : sort == "-#label#" ? ' aria-sort="descending"' : "";
		return '<th scope="col"#state#><a href="#listAddress("sort", sort == label ? "-#label#" : label)#">#text#</a></th>';
	}
</cfscript>
