//! Makes up an app of any size: per resource a model, a migration, a controller, six views and a spec.

use crate::support::Sandbox;

const FILES_PER_RESOURCE: usize = 10;
/// Brings a file to about 100 lines on average.
const FIELDS: usize = 12;
/// Every view includes it.
pub const SHARED_PARTIAL: &str = "app/views/shared/_notice.cfm";

pub fn generate(files: usize) -> Sandbox {
    let sandbox = Sandbox::blog();
    let mut routes = String::new();
    for number in 0..files / FILES_PER_RESOURCE {
        let name = |number: usize| format!("Item{number}Part");
        let resource =
            Resource { model: name(number), parent: if number == 0 { "Post".into() } else { name(number - 1) } };
        resource.write(&sandbox, number);
        routes += &format!(".resources(\"{}s\")\n\t\t", resource.variable());
    }
    sandbox.write(SHARED_PARTIAL, "<cfoutput><p>#EncodeForHTML(arguments.text)#</p></cfoutput>\n");
    sandbox.replace("config/routes.cfm", "// CLI-Appends-Here", &routes);
    sandbox
}

struct Resource {
    model: String,
    parent: String,
}

fn per_field(text: impl Fn(&str) -> String) -> String {
    (0..FIELDS).map(|number| text(&format!("field{number}"))).collect()
}

impl Resource {
    fn variable(&self) -> String {
        self.model.replacen('I', "i", 1)
    }

    fn write(&self, sandbox: &Sandbox, number: usize) {
        let (model, table) = (&self.model, self.model.to_lowercase() + "s");
        sandbox.write(&format!("app/models/{model}.cfc"), self.model_source());
        sandbox.write(&format!("app/migrator/migrations/2027{number:010}_create_{table}.cfc"), self.migration(&table));
        sandbox.write(&format!("app/controllers/{model}s.cfc"), self.controller());
        sandbox.write(&format!("tests/specs/models/{model}Spec.cfc"), self.spec());
        for view in ["index", "show", "new", "edit", "_form", "_summary"] {
            sandbox.write(&format!("app/views/{table}/{view}.cfm"), self.view(view));
        }
    }

    fn model_source(&self) -> String {
        let validations = per_field(|field| format!("\t\tvalidatesLengthOf(properties=\"{field}\", maximum=200);\n"));
        let methods = per_field(|field| {
            format!(
                "\n\t/**\n\t * The records that share a value.\n\t */\n\tpublic query function sharing{field}(numeric limit=10) {{\n\
                 \t\tif (!Len(this.{field})) {{\n\t\t\treturn QueryNew(\"id\");\n\t\t}}\n\
                 \t\treturn findAll(select=\"id,{field}\", order=\"{field} DESC\", maxRows=arguments.limit);\n\t}}\n"
            )
        });
        let parent = &self.parent;
        format!(
            "component extends=\"Model\" {{\n\n\tfunction config() {{\n\t\tbelongsTo(\"{parent}\");\n{validations}\t}}\n{methods}\n}}\n"
        )
    }

    fn migration(&self, table: &str) -> String {
        let columns = per_field(|field| format!("\t\tt.string(columnNames=\"{field}\", limit=200);\n"));
        format!(
            "component extends=\"wheels.migrator.Migration\" {{\n\n\tfunction up() {{\n\t\tvar t = createTable(name=\"{table}\");\n\
             \t\tt.integer(columnNames=\"{}Id\");\n{columns}\t\tt.timestamps();\n\t\tt.create();\n\t}}\n\n\
             \tfunction down() {{\n\t\tdropTable(\"{table}\");\n\t}}\n\n}}\n",
            self.parent
        )
    }

    fn controller(&self) -> String {
        let (Self { model, parent }, one) = (self, self.variable());
        let reports = per_field(|field| {
            format!(
                "\n\tfunction by{field}() {{\n\t\t{one}s = model(\"{model}\").findAll(\n\t\t\twhere=\"{field} IS NOT NULL\",\n\
                 \t\t\torder=\"{field}\"\n\t\t);\n\t\trenderView(action=\"index\");\n\t}}\n"
            )
        });
        format!(
            "component extends=\"Controller\" {{\n\n\tfunction config() {{\n\t\tsuper.config();\n\
             \t\tfilters(through=\"load\", only=\"show,edit,update,delete\");\n\t}}\n\n\
             \tfunction index() {{\n\t\t{one}s = model(\"{model}\").findAll(include=\"{parent}\", order=\"field1\");\n\t}}\n\n\
             \tfunction new() {{\n\t\t{one} = model(\"{model}\").new();\n\t}}\n\n\
             \tfunction create() {{\n\t\t{one} = model(\"{model}\").create(params.{one});\n\t\tredirectTo(route=\"{one}s\");\n\t}}\n\n\
             \tfunction update() {{\n\t\t{one}.update(params.{one});\n\t\tredirectTo(route=\"{one}\", key={one}.id);\n\t}}\n\n\
             \tfunction delete() {{\n\t\t{one}.delete();\n\t\tredirectTo(route=\"{one}s\");\n\t}}\n{reports}\n\
             \tprivate function load() {{\n\t\t{one} = model(\"{model}\").findByKey(params.key);\n\
             \t\tif (!IsObject({one})) {{\n\t\t\tredirectTo(route=\"{one}s\");\n\t\t}}\n\t}}\n\n}}\n"
        )
    }

    fn view(&self, name: &str) -> String {
        let one = self.variable();
        let record = if name == "index" { format!("{one}s") } else { one.clone() };
        let rows = per_field(|field| {
            let cell = match name {
                "_form" => format!("#textField(objectName=\"{one}\", property=\"{field}\")#"),
                "new" => format!("#linkTo(route=\"{one}s\", text=\"All\")#"),
                _ => format!("#linkTo(route=\"{one}\", key={record}.id, text={record}.{field})#"),
            };
            format!(
                "\t<div class=\"row\">\n\t\t<h2>About {field}</h2>\n\t\t<cfif Len({record}.{field})>\n\t\t\t{cell}\n\
                 \t\t<cfelse>\n\t\t\t<em>Nothing yet</em>\n\t\t</cfif>\n\t</div>\n"
            )
        });
        let partial = match name {
            "new" | "edit" => "\t#includePartial(\"form\")#\n",
            "show" => "\t#includePartial(\"summary\")#\n",
            _ => "",
        };
        let notice =
            if name.starts_with('_') { "" } else { "\t#includePartial(partial=\"/shared/notice\", text=\"Hello\")#\n" };
        format!("<cfoutput>\n{notice}{rows}{partial}</cfoutput>\n")
    }

    fn spec(&self) -> String {
        let model = &self.model;
        let cases = per_field(|field| {
            format!(
                "\t\t\tit(\"limits {field}\", () => {{\n\t\t\t\tvar record = model(\"{model}\").new();\n\
                 \t\t\t\trecord.{field} = RepeatString(\"x\", 201);\n\n\t\t\t\texpect(record.valid()).toBeFalse();\n\
                 \t\t\t\texpect(record.hasErrors(\"{field}\")).toBeTrue();\n\t\t\t}});\n\n"
            )
        });
        format!(
            "component extends=\"wheels.WheelsTest\" {{\n\n\tfunction run() {{\n\t\tdescribe(\"{model}\", () => {{\n{cases}\t\t}});\n\t}}\n\n}}\n"
        )
    }
}
