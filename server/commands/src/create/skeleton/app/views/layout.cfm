<cfoutput><!doctype html>
<html lang="en">
	<head>
		<meta charset="utf-8">
		<meta name="viewport" content="width=device-width, initial-scale=1">
		#csrfMetaTags()#
		<title>{{ name }}</title>
		<style>
			:root { color-scheme: light dark; }
			body { font: 1rem/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
			table { border-collapse: collapse; width: 100%; }
			th, td { border-bottom: 1px solid GrayText; padding: 0.4rem 0.75rem 0.4rem 0; text-align: left; }
			nav { display: flex; gap: 1rem; margin-top: 1rem; }
			dt, label { font-weight: 600; }
			dd { margin: 0 0 0.75rem; min-height: 1.5rem; }
			input, select, textarea, button { font: inherit; box-sizing: border-box; padding: 0.3rem 0.6rem; }
			input:not([type=checkbox]), select, textarea { width: min(100%, 30rem); }
			[role=alert], .flash-messages { border-left: 4px solid seagreen; padding: 0.1rem 1rem; }
			[role=alert]:not(.flash-messages), .flash-messages:has(.error-message) { border-color: crimson; }
		</style>
	</head>
	<body>
		<main>
			#flashMessages()#
			#includeContent()#
		</main>
	</body>
</html></cfoutput>
