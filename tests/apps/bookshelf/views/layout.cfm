<!DOCTYPE html>
<html lang="en">
	<head><title>Bookshelf</title></head>
	<body><cfoutput>#includeContent()#</cfoutput></body>
</html>
