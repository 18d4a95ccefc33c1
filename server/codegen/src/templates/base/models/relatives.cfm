<cfscript>
	// The records of other models that belong to this one, as {model, name, key, keys, dependent} for each belongsTo().
	// `dependent` is that of this model's hasMany() or hasOne(), and empty if there is none.
	public array function childGroups() {
		var groups = [];
		for (var link in childLinks()) {
			var group = StructCopy(link);
			group.model = model(link.name);
			var own = {value: key(), type: variables.wheels.class.properties[primaryKey(1)].type};
			group.keys = group.model.keysWhere(["#group.model.sqlColumn(link.key)# =", own]);
			if (ArrayLen(group.keys)) {
				ArrayAppend(groups, group);
			}
		}
		return groups;
	}

	// Like delete(), but it leaves no record without its parent. Give hasMany() a `dependent` to delete those too.
	public boolean function deleteUnlessInUse() {
		for (var group in childGroups()) {
			if (!Len(group.dependent)) {
				return false;
			}
		}
		return this.delete();
	}

	// The property that people know a record by. It is the key if no other will do.
	public string function titleProperty() {
		var names = ListToArray(propertyNames()).filter(function(name) {
			var column = variables.wheels.class.properties[name];
			var isSecret = ReFindNoCase("pass(word|wd|phrase)|(secret|token|salt|hash|digest|key|otp)$|(reset|recovery|verification|confirmation|activation)_?code$", name);
			return ListFindNoCase("cf_sql_varchar,cf_sql_char", column.type) && Val(column.size) <= 4000 && !isSecret && !StructKeyExists(variables.wheels.class.enums ?: {}, name);
		});
		for (var usual in ["name", "title", "label", "fullName", "displayName", "subject"]) {
			if (ArrayFindNoCase(names, usual)) {
				return usual;
			}
		}
		return names[1] ?: primaryKey(1);
	}

	// A child need not be declared on its parent, so the other models are asked, once.
	private array function childLinks() {
		var own = variables.wheels.class;
		if (!StructKeyExists(own, "childLinks")) {
			var links = [];
			for (var path in DirectoryList(GetDirectoryFromPath(GetMetadata(this).path), false, "path", "*.cfc", "name")) {
				var source = FileRead(path);
				if (FindNoCase("belongsTo", source) && FindNoCase(own.modelName, source)) {
					ArrayAppend(links, linksFrom(ListFirst(GetFileFromPath(path), ".")), true);
				}
			}
			own.childLinks = links;
		}
		return own.childLinks;
	}

	private array function linksFrom(required string child) {
		try {
			var other = model(arguments.child).$classData();
		} catch ("Wheels.TableNotFound" absent) {
			return [];
		}
		var links = [];
		var parent = variables.wheels.class.modelName;
		for (var name in other.associations) {
			var association = other.associations[name];
			var target = Len(association.modelName ?: "") ? association.modelName : name;
			var key = Len(association.foreignKey ?: "") ? association.foreignKey : parent & primaryKey(1);
			if (association.type == "belongsTo" && target == parent && StructKeyExists(other.properties, key)) {
				ArrayAppend(links, {name: arguments.child, key: key, dependent: dependentRule(arguments.child)});
			}
		}
		return links;
	}

	private string function dependentRule(required string child) {
		for (var name in variables.wheels.class.associations) {
			var association = variables.wheels.class.associations[name];
			var target = Len(association.modelName ?: "") ? association.modelName : singularize(name);
			if (target == arguments.child && !IsBoolean(association.dependent ?: false)) {
				return association.dependent;
			}
		}
		return "";
	}
</cfscript>
