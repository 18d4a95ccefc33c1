<!--- Functions declared here are available in models, controllers and views. --->
