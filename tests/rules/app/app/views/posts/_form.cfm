<cfoutput>#textField(objectName="post", property="title")#</cfoutput>
