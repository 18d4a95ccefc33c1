<cfscript>
	// With a deletedAt column, delete() only marks a row and finders pass over it. Copy these into the model.

	public boolean function isDeleted() {
		return Len(this.deletedAt ?: "") > 0;
	}

	public boolean function restore() {
		var restored = updateAll(where="id = #Val(this.id)#", deletedAt="", includeSoftDeletes=true);
		this.deletedAt = "";
		return restored == 1;
	}

	public query function findDeleted() {
		return findAll(where="deletedAt IS NOT NULL", includeSoftDeletes=true);
	}
</cfscript>
