<!--- In the layout, call includePartial("/shared/flash") in place of flashMessages(). --->
<cfoutput>
<cfloop list="error,warning,success,info" index="flashKind">
	<cfif flashKeyExists(flashKind)>
		<p class="flash flash-#flashKind#" role="#flashKind eq "error" ? "alert" : "status"#">#EncodeForHTML(flash(flashKind))#</p>
	</cfif>
</cfloop>
</cfoutput>
