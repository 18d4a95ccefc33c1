use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use super::*;
use crate::{Changes, Code, Context, Effect, Verb, verb};

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Bake {
    name: String,
    #[serde(default)]
    toppings: Vec<String>,
    #[serde(default)]
    extra_hot: bool,
    minutes: Option<u32>,
    crust: Option<Crust>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Crust {
    Thin,
    /// A documented choice has another schema.
    DeepPan,
}

impl Verb for Bake {
    const NAME: &'static str = "bake";
    const ALIASES: &'static [&'static str] = &["b"];
    const EFFECT: Effect = Effect::RunsApp;
    const POSITIONALS: &'static [&'static str] = &["name", "toppings"];
    const KEY_ALIASES: &'static [(&'static str, &'static str)] = &[("time", "minutes")];
    type Output = Changes;

    fn run(self, _: &Context) -> Result<Changes> {
        unreachable!("binding runs nothing")
    }
}

const OVEN: Command = Command::new("oven", "", &[verb::<Bake>()]);

fn shell(line: &str) -> Result<Invocation> {
    bind(&OVEN, Arguments::from_tokens(line.split(' ')), Surface::Cli)
}

fn tool(arguments: Value) -> Result<Invocation> {
    bind(&OVEN, Arguments::from_json(arguments.as_object().unwrap().clone()), Surface::Mcp)
}

#[test]
fn every_spelling_gives_the_same_input() {
    let expected =
        json!({ "name": "pie", "toppings": ["a:b=c", "d"], "extra_hot": true, "minutes": 9, "crust": "deep-pan" });
    for invocation in [
        shell("bake pie --extra-hot a:b=c d --minutes 9 --crust=deep-pan"),
        shell("--Minutes=9 B --extraHot name=pie crust=DeepPan -- a:b=c d"),
        shell("action=bake pie a:b=c d -time=9 extra_hot=YES --crust deep_pan"),
        tool(json!({ "arg10": "d", "arg2": "pie", "arg9": "a:b=c", "arg1": "bake", "arg3": "--extra-hot",
                     "minutes": "9", "CRUST": "deep-pan", "root": null })),
        tool(json!({ "action": "bake", "name": "pie", "toppings": ["a:b=c", "d"], "extraHot": true, "minutes": 9,
                     "crust": "deep-pan", "dry_run": false })),
    ] {
        assert_eq!(invocation.unwrap().input, expected);
    }
}

#[test]
fn common_keys_stay_out_of_the_input() {
    let invocation = shell("bake --root there pie -y --no-extra-hot").unwrap();
    assert_eq!(invocation.input, json!({ "name": "pie", "extra_hot": false }));
    assert_eq!((invocation.root, invocation.consented), (Some("there".into()), true));
}

#[test]
fn mistakes_name_the_cause_and_the_way_out() {
    for (line, cause, way_out) in [
        ("bake pie --minuets=3", "no argument `--minuets`", "`--minutes`"),
        ("baek pie", "Unknown oven action `baek`", "`bake`"),
        ("bake", "needs the argument `name`", "oven bake NAME [TOPPINGS...]"),
        ("bake pie --minutes", "needs a value", "--minutes=VALUE"),
        ("bake pie --minutes=soon", "cannot be \"soon\"", "whole number"),
        ("bake pie --minutes=1 --time=2", "given twice", "once"),
        ("bake pie --crust=thinn", "Unknown crust", "`thin`"),
        ("bake pie --dry-run", "no dry run", "without"),
    ] {
        let error = shell(line).err().unwrap();
        assert!(error.message.contains(cause) && error.hint.contains(way_out), "{line}: {error:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_tokens_bind_or_are_bad_input(tokens in prop::collection::vec("(--|-|--no-|)(bake|name|crust|y|\\PC{0,4})(=\\PC{0,3})?", 0..6)) {
        match bind(&OVEN, Arguments::from_tokens(tokens), Surface::Cli) {
            Ok(invocation) => prop_assert!(invocation.input["name"].is_string()),
            Err(error) => prop_assert_eq!(error.code, Code::BadInput),
        }
    }

    #[test]
    fn a_named_value_arrives_unchanged(value in "\\PC{1,12}") {
        let invocation = bind(&OVEN, Arguments::from_tokens(["bake", &format!("--name={value}")]), Surface::Cli);
        prop_assert_eq!(&invocation.unwrap().input["name"], &value);
    }
}
