use super::stand_in;
use crate::support::Sandbox;

const DATASOURCE: &str = r#"<cfset this.datasources["notes"] = {class: "org.sqlite.JDBC", connectionString: "jdbc:sqlite:" & ExpandPath("db/notes.sqlite")}>"#;

pub fn on_wheels_1() -> Sandbox {
    let app = Sandbox::with_files(&[
        (
            "Application.cfc",
            "<cfcomponent>\n<cfset this.sessionTimeout = CreateTimeSpan(0, 2, 0, 0)>\n\
             <cfinclude template=\"wheels/functions.cfm\">\n</cfcomponent>",
        ),
        ("index.cfm", "<cfinclude template=\"wheels/index.cfm\">"),
        ("rewrite.cfm", "<cfinclude template=\"wheels/index.cfm\">"),
        ("root.cfm", "<cfinvoke component=\"#loc.component#\" method=\"#loc.method#\">"),
        (".htaccess", "RewriteRule ^(.*)$ ./rewrite.cfm/$1 [NS,L]\n"),
        (".gitignore", "/files/*\n!/files/.keep\n*.log\n"),
        ("config/app.cfm", DATASOURCE),
        ("config/environment.cfm", "<cfset set(environment=\"design\")>"),
        ("config/settings.cfm", "<cfset set(dataSourceName=\"notes\")>\n<cfset set(URLRewriting=\"on\")>"),
        (
            "config/routes.cfm",
            "<cfset addRoute(name=\"note\", pattern=\"n/[key]\", controller=\"notes\", action=\"show\")>\n\
             <!--- For feed readers. --->\n\
             <cfset addRoute(pattern=\"notes/index\", controller=\"notes\", action=\"all\")>\n\
             <cfset addRoute(pattern=\"all.[format]\", controller=\"notes\", action=\"all\")>\n\
             <cfset addRoute(name=\"home\", pattern=\"\", controller=\"notes\", action=\"index\")>\n",
        ),
        ("controllers/Wheels.cfc", "<cfcomponent><cfinclude template=\"../wheels/controller.cfm\"></cfcomponent>"),
        ("controllers/Controller.cfc", "<cfcomponent extends=\"Wheels\"></cfcomponent>"),
        (
            "controllers/Notes.cfc",
            "component extends=\"Controller\" {\n\
             function init() { filters(\"greet\"); }\n\
             private function greet() { greeting = new lib.Greeter().greet(); }\n\
             function index() { renderPage(action=\"list\"); }\n\
             function show() { renderText(\"note #params.key# #shout('a')#\"); }\n\
             function all() { renderText(params.format ?: \"none\"); }\n\
             function save() { renderText(model(\"Note\").create(body=params.words).id & FileRead(ExpandPath(\"config/motto.txt\"))); }\n\
             }",
        ),
        ("config/motto.txt", " saved"),
        ("lib/Greeter.cfc", "component { function greet() { return \"Hello\"; } }"),
        ("models/Wheels.cfc", "<cfcomponent><cfinclude template=\"../wheels/model.cfm\"></cfcomponent>"),
        ("models/Model.cfc", "<cfcomponent extends=\"Wheels\"></cfcomponent>"),
        ("models/Note.cfc", "component extends=\"Model\" { function init() { validatesConfirmationOf(\"body\"); } }"),
        (
            "db/migrate/20120101000000_Notes.cfc",
            "component extends=\"plugins.dbmigrate.Migration\" { function up() {\n\
             createTable(\"notes\").string(columnNames=\"body\", null=false).create(); } }",
        ),
        ("events/functions.cfm", "<cfscript>function shout(text) { return UCase(text); }</cfscript>"),
        ("events/onapplicationstart.cfm", "<cfinclude template=\"../config/extra.cfm\">"),
        ("config/extra.cfm", "<cfset application.title = \"Notes\">"),
        ("views/layout.cfm", "<cfoutput>#application.title#: #includeContent()#</cfoutput>"),
        (
            "views/notes/list.cfm",
            "<cfoutput>#greeting# #linkTo(text=\"<b>One</b>\", route=\"note\", key=1, confirm=\"Sure?\")#\n\
             #linkTo(text=\"All\", action=\"all\")# <script src=\"/widgets/menu.js\"></script></cfoutput>",
        ),
        ("widgets/menu.js", "// menu"),
        ("files/upload.pdf", "%PDF"),
        ("docs/notes.md", "Not for browsers."),
    ]);
    stand_in(&app, "wheels", "1.4.5");
    app
}

pub fn on_wheels_2() -> Sandbox {
    let app = Sandbox::with_files(&[
        ("Application.cfc", "component {\n\tinclude \"wheels/functions.cfm\";\n\tfunction onCFCRequest() {}\n}"),
        ("index.cfm", "<cfscript>include \"wheels/index.cfm\";</cfscript>"),
        ("box.json", "{\n  \"dependencies\": {\n    \"cfwheels\": \"2.2.0\"\n  }\n}\n"),
        (
            "server.json",
            "{\r\n\t// Ours.\r\n\t\"web\": {\r\n\t\t\"rewrites\": {\"config\": \"urlrewrite.xml\"}\r\n\t}\r\n}\r\n",
        ),
        ("urlrewrite.xml", "<to>/rewrite.cfm/$1</to>"),
        ("wheels-lsp.toml", "exclude = [\"/models/legacy/\", \"*.min.cfm\"] # Not ours.\n"),
        ("config/settings.cfm", "<cfset set(dataSourceName=\"shop\")>"),
        (
            "config/routes.cfm",
            "<cfset mapper().resources(name=\"items\", only=\"show\").root(to=\"items##show\").end()>",
        ),
        ("controllers/Controller.cfc", "component extends=\"wheels.Controller\" {}"),
        (
            "controllers/Items.cfc",
            "component extends=\"app.controllers.Controller\" {\n\
             function show() {\n\
             item = model(\"Item\").findOne(where=\"name = '#params.key#'\", order=\"LOWER(name)\");\n\
             }\n}",
        ),
        ("models/Model.cfc", "component extends=\"wheels.Model\" {}"),
        ("models/Item.cfc", "component extends=\"Model\" { function config() { validatesConfirmationOf(\"name\"); } }"),
        ("global/functions.cfm", "<cfscript>include \"/global/more.cfm\";</cfscript>"),
        ("global/more.cfm", ""),
        ("views/layout.cfm", "<cfoutput>#includeContent()#</cfoutput>"),
        ("views/items/show.cfm", "<p>Item</p>"),
        ("images/logo.png", "png"),
    ]);
    stand_in(&app, "wheels", "2.2.0");
    app
}

pub fn on_wheels_3() -> Sandbox {
    let app = Sandbox::blog();
    app.write(
        "public/Application.cfc",
        "component {\n\
         this.name = CreateUUID();\n\
         this.appDir = ExpandPath(\"../app/\");\n\
         this.mappings[\"/wirebox\"] = this.vendorDir & \"wirebox/\";\n\
         this.mappings[\"/reports\"] = this.appDir & \"reports\";\n\
         hours = 2;\n\
         this.sessionTimeout = CreateTimeSpan(0, hours, 0, 0);\n\
         include \"../config/app.cfm\";\n\
         this.clientManagement = true;\n\
         function onApplicationStart() { new wirebox.system.ioc.Injector(\"wheels.Wirebox\"); }\n\
         }",
    );
    stand_in(&app, "vendor/wheels", "3.0.0");
    app
}
