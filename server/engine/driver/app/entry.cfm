<!--- Lucee needs a page to find the Application.cfc beside it. That component handles the whole request. --->
