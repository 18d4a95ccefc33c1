//! What is prepared once for all engines: it is made, used, and of no harm when damaged.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::Value;

use crate::support::{Run, Sandbox, files_in, wait_until};

/// Uses an extension for each of these: encoding, zips and images. The agent gives the variable.
const PROBE: &str = "archive = getTempDirectory() & 'a.zip'; zip action='zip' file=archive source=expandPath('/../config'); \
                     [encodeForHTML('<'), fileExists(archive), imageNew('', 3, 2).getWidth(), \
                     createObject('java', 'java.lang.System').getenv('PROBE'), extensionList().recordCount]";
/// A file that the test adds to the snapshot, to see where that is unpacked.
const MARK: &str = "mark";
const USES_ARCHIVE: &str = "createObject('java', 'java.lang.management.ManagementFactory').getRuntimeMXBean()\
                            .getInputArguments().toString().contains('.jsa')";

/// Runs in `app`, with the per-user folder of `user` and nothing that other tests have prepared.
fn run(user: &Sandbox, app: &Sandbox, arguments: &[&str]) -> Value {
    let mut command = app.command(arguments);
    command.arg("--json").env("WHEELS_LSP_HOME", user.home()).env_remove(engine::PREPARED_VARIABLE).env("PROBE", "set");
    Run::of(&mut command).expect(0).json()
}

struct Start {
    answer: Value,
    uses_archive: bool,
    has_mark: bool,
    is_core_compressed: bool,
}

fn is_core_compressed(lucee: &Path) -> bool {
    let core = fs::File::open(lucee.join(format!("patches/{}.lco", engine::LUCEE_VERSION))).unwrap();
    let mut core = zip::ZipArchive::new(core).unwrap();
    core.by_name("lucee/runtime/PageContextImpl.class").unwrap().compression() != zip::CompressionMethod::Stored
}

fn start_new_app(user: &Sandbox) -> Start {
    let app = Sandbox::blog_on_wheels();
    let answer = run(user, &app, &["eval", PROBE])["value"].clone();
    let uses_archive = run(user, &app, &["eval", USES_ARCHIVE])["value"] == true;
    let status = run(user, &app, &["engine", "status"]);
    let log = Path::new(status["engines"][0]["log"].as_str().unwrap());
    let lucee = log.with_file_name("lucee-server");
    run(user, &app, &["engine", "stop"]);
    Start { answer, uses_archive, has_mark: lucee.join(MARK).exists(), is_core_compressed: is_core_compressed(&lucee) }
}

fn prepared(user: &Sandbox, extension: &str) -> Vec<PathBuf> {
    let folder = user.home().join("engine/prepared");
    let is_wanted = |path: &PathBuf| path.iter().count() == 2 && path.extension().is_some_and(|it| it == extension);
    files_in(&folder).into_iter().filter(is_wanted).map(|path| folder.join(path)).collect()
}

fn damage(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let length = bytes.len();
    bytes[length / 3..length / 2].iter_mut().step_by(50).for_each(|byte| *byte = !*byte);
    // Java makes its archive read-only.
    fs::remove_file(file).and_then(|()| fs::write(file, bytes)).unwrap();
}

#[apply(test!)]
fn a_first_start_prepares_later_ones_and_damage_is_harmless() {
    let user = Sandbox::empty();
    let first = start_new_app(&user);
    assert_eq!(first.answer.as_array().unwrap()[..4], [Value::from("&lt;"), true.into(), 3.into(), "set".into()]);
    assert!(!first.uses_archive && first.is_core_compressed);

    // Its header is written last.
    wait_until(|| prepared(&user, "jsa").iter().any(|file| fs::read(file).unwrap().first().is_some_and(|it| *it != 0)));
    // Any start would take the snapshot from what the background has left.
    run(&user, &user, &["engine", "install"]);
    let snapshot = fs::File::options().read(true).write(true).open(&prepared(&user, "zip")[0]).unwrap();
    let mut snapshot = zip::ZipWriter::new_append(snapshot).unwrap();
    snapshot.start_file(MARK, zip::write::SimpleFileOptions::default()).unwrap();
    snapshot.finish().unwrap();
    let second = start_new_app(&user);
    assert_eq!(second.answer, first.answer);
    assert!(second.has_mark && second.uses_archive && !second.is_core_compressed);

    let files: Vec<_> = ["jsa", "zip"].iter().flat_map(|extension| prepared(&user, extension)).collect();
    assert_eq!(files.len(), 2);
    files.iter().for_each(|file| damage(file));
    let third = start_new_app(&user);
    assert_eq!(third.answer, first.answer);
    assert!(!third.has_mark && !third.uses_archive);
    assert!(files.iter().all(|file| !file.exists()));

    prepared(&user, "jar").iter().for_each(|file| damage(file));
    run(&user, &user, &["engine", "install"]);
    let fourth = start_new_app(&user);
    assert_eq!(fourth.answer, first.answer);
    assert!(fourth.uses_archive && !prepared(&user, "zip").is_empty());
}

/// A folder of prepared things that only one test uses, so that its store starts empty.
struct OwnPrepared(PathBuf);

impl OwnPrepared {
    /// Without installing, the background would still be preparing when the folder is deleted.
    fn install(app: &Sandbox) -> Self {
        let own = Self(app.home().join("shared"));
        own.run(app, &["engine", "install"], &[]);
        own
    }

    fn run(&self, app: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
        let mut command = app.command(arguments);
        Run::of(command.env(engine::PREPARED_VARIABLE, &self.0).envs(variables.iter().copied())).expect(0)
    }

    fn files(&self, extensions: &[&str]) -> Vec<PathBuf> {
        let is_wanted =
            |file: &PathBuf| extensions.iter().any(|wanted| file.extension().is_some_and(|it| it == *wanted));
        files_in(&self.0).into_iter().filter(is_wanted).map(|file| self.0.join(file)).collect()
    }
}

fn with_sizes(files: Vec<PathBuf>) -> Vec<(PathBuf, u64)> {
    files.into_iter().map(|file| (file.clone(), fs::metadata(file).unwrap().len())).collect()
}

fn with_times(files: Vec<PathBuf>) -> Vec<(PathBuf, SystemTime)> {
    files.into_iter().map(|file| (file.clone(), fs::metadata(file).unwrap().modified().unwrap())).collect()
}

fn cut_in_half(files: &[(PathBuf, u64)]) {
    for (file, length) in files {
        fs::File::options().write(true).open(file).unwrap().set_len(length / 2).unwrap();
    }
}

/// With one more component in its Wheels, so that a test can tell which text ran.
fn with_marked_wheels(mark: &str) -> Sandbox {
    let app = Sandbox::blog_on_wheels();
    mark_wheels(&app, mark);
    app
}

fn mark_wheels(app: &Sandbox, mark: &str) {
    app.write("vendor/wheels/Marked.cfc", format!("component {{ function mark() {{ return {{ key: '{mark}' }}; }} }}"));
}

#[apply(test!)]
fn wheels_is_compiled_once_for_all_apps_and_again_when_it_differs() {
    let (first, second, edited) = (with_marked_wheels("one"), with_marked_wheels("one"), with_marked_wheels("two"));
    let own = OwnPrepared::install(&first);
    let eval = |app: &Sandbox, variables: &[(&str, &str)]| {
        let run = own.run(app, &["eval", "--json", "serializeJSON(new wheels.Marked().mark())"], variables);
        run.json()["value"].as_str().unwrap().to_owned()
    };
    let pages = || own.files(&["page"]);

    assert_eq!(eval(&first, &[]), r#"{"KEY":"one"}"#);
    let after_first = pages();
    assert!(after_first.len() > 30);
    assert_eq!(eval(&second, &[]), r#"{"KEY":"one"}"#);
    assert_eq!(pages(), after_first);
    let own_classes = files_in(&second.home().join("engine/servers"));
    assert!(!own_classes.iter().any(|file| file.ends_with("marked_cfc$cf.class")));

    mark_wheels(&second, "new");
    assert_eq!(eval(&second, &[]), r#"{"KEY":"new"}"#);
    assert_eq!(eval(&edited, &[]), r#"{"KEY":"two"}"#);
    assert_eq!(eval(&first, &[("LUCEE_PRESERVE_CASE", "true")]), r#"{"key":"one"}"#);

    pages().iter().for_each(|file| fs::write(file, "damaged").unwrap());
    assert_eq!(eval(&first, &[]), r#"{"KEY":"one"}"#);
}

/// Sums up Lucee's tables. `started` is what an engine has from its start, and `made` what Lucee itself then makes.
const TABLES: &str = "
    libraries = [];
    for (name in getFunctionList().keyArray().sort('text')) { libraries.append(getFunctionData(name)); }
    for (name in getTagList().cf.keyArray().sort('text')) { libraries.append(getTagData('cf', name)); }
    // Lucee's compiler changes this as it goes.
    libraries.each((it) => it.delete('parseBody'));
    settings = getApplicationSettings();
    inAnyOrder = (list) => hash(listSort(list, 'text'));
    started = [inAnyOrder(server.coldfusion.supportedLocales), settings.locale, settings.timeZone];
    locales = createObject('java', 'lucee.runtime.i18n.LocaleFactory');
    made = [inAnyOrder(locales.getLocaleList()), locales.toString(getPageContext().getLocale()), getTimeZone().getID()];
    tables = { 'count': libraries.len(), 'libraries': hash(serializeJSON(libraries)), 'started': started, 'made': made };
    tables";

#[apply(test!)]
fn lucees_tables_are_the_same_when_made_when_stored_and_when_damaged() {
    let app = Sandbox::blog_on_wheels();
    let own = OwnPrepared::install(&app);
    let tables_of_new_engine = || {
        own.run(&app, &["engine", "stop"], &[]);
        own.run(&app, &["eval", "--json", TABLES], &[]).json()["value"].clone()
    };
    let stored = || with_sizes(own.files(&["events", "locales"]));

    let made = tables_of_new_engine();
    assert_eq!(made["started"], made["made"]);
    assert!(made["count"].as_u64().unwrap() > 800);
    let whole = stored();
    assert!(whole.len() > 3);
    assert_eq!(tables_of_new_engine(), made);

    cut_in_half(&whole);
    assert_eq!(tables_of_new_engine(), made);
    assert_eq!(stored(), whole);
}

/// Without the hook in the driver, the table would outlast a job. Without that in Java's class, the variable is missing.
const GUARDED: &str = "queryExecute('CREATE TABLE probes (id INTEGER)', {}, { datasource: get('dataSourceName') }); \
                       createObject('java', 'java.lang.System').getenv('PROBE')";

#[apply(test!)]
fn hooks_hold_when_classes_are_woven_when_stored_and_when_damaged() {
    let app = Sandbox::blog_on_wheels();
    let own = OwnPrepared::install(&app);
    let check_new_engine = || {
        own.run(&app, &["engine", "stop"], &[]);
        own.run(&app, &["eval", "1"], &[]);
        for value in ["one", "two"] {
            let eval = own.run(&app, &["eval", "--json", GUARDED], &[("PROBE", value)]);
            assert_eq!(eval.json()["value"], value);
        }
    };
    let woven = || own.files(&["woven"]);

    check_new_engine();
    let (written, whole) = (with_times(woven()), with_sizes(woven()));
    assert!(whole.len() > 10);
    check_new_engine();
    assert_eq!(with_times(woven()), written);

    cut_in_half(&whole);
    check_new_engine();
    assert_eq!(with_sizes(woven()), whole);
}

#[apply(test!)]
fn an_engine_loads_ahead_the_classes_that_the_first_one_used() {
    let app = Sandbox::blog_on_wheels();
    let own = OwnPrepared::install(&app);
    let in_new_engine = |code: &str| {
        own.run(&app, &["engine", "stop"], &[]);
        own.run(&app, &["eval", code], &[("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=classes.log")]);
    };

    in_new_engine("atn(1)");
    in_new_engine("1");
    wait_until(|| app.read("classes.log").contains("lucee.runtime.functions.math.Atn "));
}

#[apply(test!)]
fn lucee_has_tomcats_context_although_it_starts_beside_it() {
    let app = Sandbox::blog_on_wheels();
    let code = "context = getPageContext().getServletContext(); \
                [left(context.getServerInfo(), 13), fileExists(context.getRealPath('/index.cfm'))]";
    assert_eq!(app.json(&["eval", code], 0)["value"], serde_json::json!(["Apache Tomcat", true]));
}

#[apply(test!)]
fn a_pdf_is_made_and_files_in_memory_last_for_one_command() {
    let app = Sandbox::blog_on_wheels();
    app.json(&["engine", "install"], 0);
    let pdf = "document format='pdf' name='pdf' { writeOutput('a'); } left(toString(pdf), 4)";
    assert_eq!(app.json(&["eval", pdf], 0)["value"], "%PDF");

    let in_memory = "was = fileExists('ram://a.txt'); fileWrite('ram://a.txt', 'b'); [was, fileRead('ram://a.txt')]";
    for _ in 0..2 {
        assert_eq!(app.json(&["eval", in_memory], 0)["value"], serde_json::json!([false, "b"]));
    }
}
