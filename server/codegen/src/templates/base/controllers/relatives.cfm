<cfscript>
	// A parent's title, as a link if it has a page. `among` lists the parents of a whole table, which one query fetches.
	private string function parentLink(required any modelClass, required string key, string among = arguments.key) {
		if (!IsNumeric(arguments.key)) {
			return "";
		}
		var batch = modelClass.tableName() & ":" & arguments.among;
		param name="variables.linksByBatch" default={};
		if (!StructKeyExists(variables.linksByBatch, batch)) {
			variables.linksByBatch[batch] = recordLinks(modelClass, ListToArray(ListRemoveDuplicates(arguments.among)));
		}
		return variables.linksByBatch[batch][arguments.key] ?: "";
	}

	// The records that a many-to-many association leads to, as a line of links.
	private string function linkLine(required any modelClass, required string keys) {
		var links = recordLinks(modelClass, ListToArray(arguments.keys));
		return ArrayToList(StructValueArray(links), ", ");
	}

	// What belongs to a record, as {label, count, address, links, dependent, fate} for each model.
	private array function childLists(required any record) {
		var lists = [];
		for (var group in arguments.record.childGroups()) {
			var count = ArrayLen(group.keys);
			var list = {label: LCase(humanize(count == 1 ? group.name : pluralize(group.name))), count: count, dependent: group.dependent, address: "", links: []};
			list.fate = Len(group.dependent) ? "which will be #Left(group.dependent, 6) == "delete" ? "deleted too" : "kept"#" : "which you must move or delete first";
			var route = siblingRoute(group.model, "index");
			if (!StructIsEmpty(route) && isAsOpenAsThis(route)) {
				list.address = URLFor(route=route.name, params="#group.key#=#arguments.record.key()#");
				recordLinks(group.model, ArraySlice(group.keys, 1, Min(count, 10))).each(function(key, link) {
					ArrayAppend(list.links, link);
				});
			}
			ArrayAppend(lists, list);
		}
		return lists;
	}

	private boolean function isDeletable(required array lists) {
		for (var list in arguments.lists) {
			if (!Len(list.dependent)) {
				return false;
			}
		}
		return true;
	}

	// HTML for each of these records, by key.
	private struct function recordLinks(required any modelClass, required array keys) {
		var route = siblingRoute(modelClass, "show");
		var title = modelClass.titleProperty();
		var links = [:];
		for (var row in modelClass.findAll(where=modelClass.whereKeyIn(arguments.keys), order=modelClass.primaryKey())) {
			var key = row[modelClass.primaryKey()];
			var text = EncodeForHTML(title != modelClass.primaryKey() && Len(Trim(row[title])) ? row[title] : "#humanize(modelClass.$classData().modelName)# #key#");
			links[key] = StructIsEmpty(route) ? text : '<a href="#EncodeForHTMLAttribute(URLFor(route=route.name, key=key))#">#text#</a>';
		}
		return links;
	}

	// The route to an action of that model's controller, in the folder of this one. It is empty if there is none.
	private struct function siblingRoute(required any modelClass, required string action) {
		var sibling = ReReplace(params.controller, "[^.]+$", "") & pluralize(modelClass.$classData().modelName);
		for (var route in application.wheels.routes) {
			var needs = ArrayToList(ReMatch("\[\w+\]", route.pattern));
			if ((route.controller ?: "") == sibling && (route.action ?: "") == arguments.action && needs == (arguments.action == "show" ? "[key]" : "")) {
				return route;
			}
		}
		return {};
	}

	// This page must not list records whose own pages have a guard that it lacks.
	private boolean function isAsOpenAsThis(required struct route) {
		var own = filterNames(this);
		for (var name in filterNames(controller(name=arguments.route.controller, params={controller: arguments.route.controller, action: "index"}))) {
			if (!ArrayFindNoCase(own, name)) {
				return false;
			}
		}
		return !Len(arguments.route.middleware ?: "");
	}
</cfscript>
