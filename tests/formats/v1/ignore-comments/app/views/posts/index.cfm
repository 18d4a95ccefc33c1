<!--- wheels-lsp-ignore-file: unescaped-output --->
<cfoutput>
<h1>#params.q#</h1>
<!--- wheels-lsp-ignore: unknown-route --->
#linkTo(route="nowhere", text="Back")#
</cfoutput>
