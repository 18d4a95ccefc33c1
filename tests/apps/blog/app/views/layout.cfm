<cfoutput><!doctype html>
<html lang="en">
	<head>
		<meta charset="utf-8">
		<meta name="viewport" content="width=device-width, initial-scale=1">
		#csrfMetaTags()#
		<title>blog</title>
		<style>
			:root { color-scheme: light dark; }
			body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
		</style>
	</head>
	<body>
		<main>
			#flashMessages()#
			#includeContent()#
		</main>
	</body>
</html></cfoutput>
