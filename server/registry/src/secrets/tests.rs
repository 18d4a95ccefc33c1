use proptest::{prelude::*, sample, test_runner::RngSeed};

use super::Secrets;

/// What stands between `«` and `»` must be masked, and nothing else.
#[track_caller]
fn check(path: &str, marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let hide = |(position, part): (usize, &str)| match position % 2 {
        0 => part.to_owned(),
        _ => part.bytes().map(|byte| if byte == b'\n' { '\n' } else { '*' }).collect(),
    };
    let expected: String = marked.split(['«', '»']).enumerate().map(hide).collect();
    assert_eq!(Secrets::of(path, &text).masked, expected, "{text}");
}

#[test]
fn secrets_are_masked_however_they_are_written() {
    for code in [
        r#"set(dataSourceName="blog", reloadPassword="«blog»");"#,
        r#"set(reloadpassword = '«it''s é»');"#,
        r#"set(reloadPassword="«ab#1x»", broken=("#,
        r#"// Don't commit: set(dataSourcePassword='«old one»');"#,
        r#"this.datasources["a"] = { username: "sa", "password": "«hunter2»", pwd: «123456» };"#,
        r#"application["STRIPE_SECRET_KEY"] = "«sk_1»"; encryptionKey = "«k»"; DBPass2 = "«p»";"#,
        r#"apiKeyLive = "«a»" & "«b»"; token = isLive ? "«c»" : "«d»"; secret = url.x ?: "«e»";"#,
        "privateKey =\n\t\"«BEGIN\nabc\nEND»\"; other = \"x\";",
        r#"set(dataSourcePassword=env("DB_PASSWORD", "«fallback»")); x = env("API_TOKEN") ?: "«t»";"#,
        r#"if (params.password == "«letmein»" or form.pass EQ "«sesame»") {}"#,
        r#"user.setPassword("«hunter2»"); passwordHash = Hash("«hunter2»", "SHA-512");"#,
        r#"<cfhttpparam name="Authorization" type="header" value="Bearer «abc»">"#,
        r#"<cfparam name="application.apiKey" default="«abc»"><cfmail password="«abc»" to="abc">"#,
        r#"connectionString: "jdbc:sqlserver://db;user=sa;password=«hunter2»;encrypt=true""#,
        r#"a = "https://x.test/?api_key=«abc»&page=2"; b = "postgres://me:«p@ss»@db:5432/app";"#,
        r#"a = "jdbc:oracle:thin:scott/«tiger»@db:1521:app";"#,
        r#"findOne(where="password = '«hunter2»' AND name = 'hunter2'");"#,
    ] {
        check("config/settings.cfm", code);
    }
    check("deploy.sh", "export DB_PASSWORD=«hunter2»\nTOKEN=$OTHER wheels snippets --password=«abc»");
    check("ci.yml", "env:\n  API_TOKEN: «abc»\n  PASSWORD: ${{ secrets.PASSWORD }}\n  NAME: abc");
}

#[test]
fn what_only_stands_near_such_a_name_is_not() {
    for code in [
        r#"<cflocation url="/" addToken="false"><cfset x = "false">"#,
        r#"cflocation(url="/", addtoken="no"); useToken = "always"; tokenizer = "words"; bypass = "all";"#,
        r#"passwordLabel = "Your password"; tokenName = "csrf"; passwordResetUrl = "/reset"; maxTokens = 4096;"#,
        r#"foreignKey = "userId"; key = "1234"; secretary = "Ann"; cacheKey = "posts";"#,
        r#"passwordField(objectName="user", property="password", label="Password");"#,
        r#"validatesPresenceOf("password", "Give one."); fields = ["password", "email"];"#,
        r##"password = "#params.password#"; token = params.token;secret=other; salt = env("SALT");"##,
        r##"findOne(where="token = '#params.token#'", order="id"); apiKey = "${API_KEY}"; password = "";"##,
        r#"WriteOutput("Password: " & typed & " is wrong"); link = "/reset?token=" & token & "&a=b";"#,
        r##"link = "/reset?token=#user.token#&a=b"; Authorization = "Bearer #token#";"##,
        r#"token = model("Token").findOne(where="id = 1"); site = "https://x.test:8080/@me";"#,
        r#"<label>Password: <input type="password" name="password" class="wide"></label>"#,
    ] {
        check("app/views/a.cfm", code);
    }
}

#[test]
fn a_message_loses_only_the_secret_that_it_is_about() {
    let text = r#"password = "status"; order = "status";"#;
    let secrets = Secrets::of("a.cfm", text);
    assert_eq!(secrets.masked_in("There is no `status`.", 12..18), "There is no `*****`.");
    assert_eq!(secrets.masked_in("There is no `status`.", 30..36), "There is no `status`.");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4000, ..Default::default() })]

    #[test]
    fn masking_keeps_every_offset(
        pieces in prop::collection::vec(sample::select(
            "password|setToken|env|name|value|hash|=|:|?:|&|;|\"|'|#|(|)|[|]|,| |\n|é|😀|://|:thin:|/|@|1234|Bearer "
                .split('|').collect::<Vec<_>>()
        ), 0..14),
        path in sample::select(vec!["a.cfm", "a.sh"]),
    ) {
        let text = pieces.concat();
        prop_assert_eq!(Secrets::of(path, &text).masked.len(), text.len());
    }
}
