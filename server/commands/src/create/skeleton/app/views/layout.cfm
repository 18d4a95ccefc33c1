<cfoutput><!doctype html>
<html lang="en">
	<head>
		<meta charset="utf-8">
		<meta name="viewport" content="width=device-width, initial-scale=1">
		#csrfMetaTags()#
		<title><cfif StructKeyExists(variables, "pageTitle")>#EncodeForHTML(variables.pageTitle)# - </cfif>{{ name }}</title>
		#styleSheetLinkTag("app")#
	</head>
	<body>
		<a class="skip" href="##content">Skip to the content</a>
		<nav aria-label="Main">
			<ul>
				<li>#linkTo(route="root", text="{{ name }}")#</li>
				<!--- More links --->
			</ul>
		</nav>
		<main id="content">
			#flashMessages()#
			#includeContent()#
		</main>
	</body>
</html></cfoutput>
