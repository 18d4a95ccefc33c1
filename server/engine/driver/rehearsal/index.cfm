<cfscript>
// A rehearsal does the kinds of things that jobs and apps do, so that Java loads the classes behind them.
if (getHttpRequestData(false).method == "HEAD") {
	abort;
}
page = getPageContext();
lock name="rehearsal" timeout=60 {
	page.getConfig().getApplicationListener().onRequest(page, page.getPageSource("/wheelslsp/rehearsal/page.cfm"), nullValue());
}
</cfscript>
