<cfparam name="form.title" default="a < b">
<cfheader name="X-Sample" value="1">
<cfcontent type="text/html; charset=utf-8">
<cfcookie name="sample" value="1">
<cfsavecontent variable="html"><cfoutput>
	<cfloop list="a,b" index="item">
		<cfswitch expression="#item#">
			<cfcase value="a">#encodeForHTML(form.title)# #encodeForHTMLAttribute(item)#</cfcase>
			<cfdefaultcase>#encodeForURL(item)# #canonicalize(item, false, false)# #urlEncodedFormat(item)#</cfdefaultcase>
		</cfswitch>
	</cfloop>
</cfoutput></cfsavecontent>
<cfsilent><cfset session.html = html></cfsilent>
<cfoutput>The rehearsal has run.</cfoutput>
